"""The `statwright restore` subcommand."""

from pathlib import Path

import click

from bot import event_loop
from bot.application.table_factory import generate_seed
from bot.settings import read_settings
from storage import backups
from storage.engines import describe_database, parse_database_url


@click.command("restore")
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--move",
    is_flag=True,
    help="FILE is the stopped bot's own database, not an older copy, so keep its dice seeds.",
)
def command(file: Path, *, move: bool) -> None:
    """Load FILE into the empty database that DATABASE_URL names."""
    url = parse_database_url(read_settings().database_url)
    event_loop.run_coroutine(backups.restore_backup(file, url, None if move else generate_seed))
    click.echo(f"Loaded {file} into {describe_database(url)}")
