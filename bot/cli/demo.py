"""The `statwright demo` subcommand."""

import asyncio
from importlib.util import find_spec

import click

from rules.common.errors import UserError
lazy from bot.demo.server import run_demo  # It requires the demo extra.


@click.command("demo")
@click.option("--no-browser", is_flag=True, help="Print the address, and don't open it.")
@click.option("--port", type=click.IntRange(1, 65535), help="By default, any free one.")
def command(no_browser: bool, port: int | None) -> None:
    """Try the bot in your browser, with no token."""
    if find_spec("simcord") is None:
        raise UserError(
            "The demo isn't installed. In Statwright's directory, run: python start.py demo"
            " (or pip install '.[demo]')"
        )
    asyncio.run(run_demo(open_browser=not no_browser, port=port))
