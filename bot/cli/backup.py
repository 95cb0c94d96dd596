"""The `statwright backup` subcommand."""

from pathlib import Path

import click

from bot import event_loop
from bot.application.table_factory import generate_seed
from bot.settings import read_settings
from storage import backups
from storage.engines import describe_database, parse_database_url


@click.command("backup")
@click.argument("file", type=click.Path(path_type=Path))
def command(file: Path) -> None:
    """Copy the database to a new FILE. The bot can keep running."""
    url = parse_database_url(read_settings().database_url)
    event_loop.run_coroutine(backups.create_backup(url, file, generate_seed))
    click.echo(f"Copied {describe_database(url)} to {file}")
