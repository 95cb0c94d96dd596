"""Find cogs, handlers and CLI subcommands, so that a new one needs no registration."""

import importlib
import pkgutil
from types import ModuleType


def list_module_names(package: ModuleType) -> list[str]:
    return [module.name for module in pkgutil.iter_modules(package.__path__)]


def import_submodules(package: ModuleType) -> list[ModuleType]:
    """Import and return every module in `package`, including those in subpackages."""
    module_infos = pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
    return [importlib.import_module(module.name) for module in module_infos]
