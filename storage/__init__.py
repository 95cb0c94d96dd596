"""Persistence. The interface accepts and returns `rules` values, never database rows."""

import importlib
import sys

_ASYNCIO_PACKAGE = "sqlalchemy.ext.asyncio"


def _import_sqlalchemy_without_orm() -> None:
    """Make the asyncio package's re-exports lazy, as its unused sessions load 8 MB of ORM."""
    previous_mode, previous_filter = sys.get_lazy_imports(), sys.get_lazy_imports_filter()
    importlib.import_module("sqlalchemy")
    sys.set_lazy_imports_filter(lambda importer, _name, _fromlist: importer == _ASYNCIO_PACKAGE)
    sys.set_lazy_imports("all")
    try:
        importlib.import_module(_ASYNCIO_PACKAGE)
    finally:
        sys.set_lazy_imports(previous_mode)
        sys.set_lazy_imports_filter(previous_filter)


_import_sqlalchemy_without_orm()
