"""The `statwright check-system` subcommand."""

from typing import BinaryIO

import click

from rules.checks.warnings import list_system_warnings
from rules.game_system.summary import format_house_values, summarize_system
from rules.validation.validator import MAX_SYSTEM_FILE_BYTES, parse_system_file


@click.command("check-system")
@click.argument("file", type=click.File("rb"))
def command(file: BinaryIO) -> None:
    """Check a system file, and sum up its rules."""
    system = parse_system_file(file.read(MAX_SYSTEM_FILE_BYTES + 1))
    click.echo(f"{system.name} ({system.id}) is ready to upload.\n")
    for warning in list_system_warnings(system):
        click.echo(f"Warning: {warning}\n")
    for heading, items in summarize_system(system):
        click.echo(f"{heading}: {'; '.join(items)}")
    if house_value_lines := format_house_values(system):
        click.echo("\n- ".join(["\nHouse values, not official:", *house_value_lines]))
