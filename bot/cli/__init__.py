"""The `statwright` command. Each module in this package is a subcommand and defines `command`."""

import importlib
import io
import sys

import click

from bot.discovery import list_module_names
from rules.common.errors import UserError
from rules.dice import DiceError


class _LazyCommandGroup(click.Group):
    """Imports only the requested subcommand, so that `roll` does not import discord.py."""

    def list_commands(self, _context: click.Context) -> list[str]:
        return [name.replace("_", "-") for name in list_module_names(sys.modules[__name__])]

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        if name not in self.list_commands(context):
            return None
        module = importlib.import_module(f"{__name__}.{name.replace('-', '_')}")
        command: click.Command = module.command
        return command

    def invoke(self, context: click.Context) -> object:
        try:
            return super().invoke(context)
        except UserError as error:
            pointer = error.pointer if isinstance(error, DiceError) else ""
            raise click.ClickException(f"{error}\n{pointer}".rstrip()) from None


@click.group(cls=_LazyCommandGroup)
@click.version_option(package_name="statwright")
def main() -> None:
    """Statwright: a Discord bot that referees character creation and then runs the table."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # The default encoding of a Windows pipe lacks U+2212.
        sys.stdout.reconfigure(encoding="utf-8")
