"""The `statwright verify` subcommand."""

import fileinput
import sys
from collections.abc import Iterator
from functools import partial

import click

from rules.common.errors import UserError
from rules.fairness.verification import verify_log

_MAX_LINE_LENGTH = 2**20
_ROLLS_PER_PROGRESS_LINE = 10_000


@click.command("verify")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
def command(files: tuple[str, ...]) -> None:
    """Check a roll log exported by /dice log. For a log in parts, name them all, in order."""
    try:
        report = verify_log(_read_lines(files), _print_progress)
    finally:
        if sys.stderr.isatty():
            click.echo("\r\x1b[K", nl=False, err=True)
    for line in report.format_lines():
        click.echo(line)


def _read_lines(paths: tuple[str, ...]) -> Iterator[str]:
    for path in paths:
        try:
            stream = fileinput.hook_compressed(path, "r", encoding="utf-8-sig")
        except OSError as error:
            raise UserError(f"{path} can't be read: {error.strerror}. Check its name.") from None
        with stream as file:
            yield from iter(partial(file.readline, _MAX_LINE_LENGTH), "")


def _print_progress(checked_count: int) -> None:
    if sys.stderr.isatty():
        click.echo(f"\rChecked {checked_count:,} rolls", nl=False, err=True)
    elif checked_count % _ROLLS_PER_PROGRESS_LINE == 0:
        click.echo(f"Checked {checked_count:,} rolls", err=True)
