"""Temporary directories for copies of the database, which must not outlive their process."""

import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_NAME_PREFIX = ".statwright-scratch-"
_MAX_IDLE_SECONDS = 12 * 3600
_WATCHDOG_SOURCE = "import shutil, sys; sys.stdin.read(); shutil.rmtree(sys.argv[1], True)"


@contextmanager
def open_scratch_directory(parent: Path | None = None) -> Iterator[Path]:
    """Yield a private directory in `parent`, or in the system's temporary directory.

    A watchdog process deletes it when its stdin closes, which also happens after SIGKILL. If both
    processes die, as in a power failure, a later call with the same `parent` deletes it.
    """
    parent = parent or Path(tempfile.gettempdir())
    _delete_abandoned_directories(parent)
    with (
        tempfile.TemporaryDirectory(prefix=_NAME_PREFIX, dir=parent) as directory,
        subprocess.Popen(  # noqa: S603
            [sys.executable, "-I", "-c", _WATCHDOG_SOURCE, directory],
            stdin=subprocess.PIPE,
            start_new_session=True,
        ),
    ):
        yield Path(directory)


def _delete_abandoned_directories(parent: Path) -> None:
    for directory in parent.glob(f"{_NAME_PREFIX}*"):
        with suppress(OSError):  # Another process may own or delete it.
            if time.time() - directory.stat().st_mtime > _MAX_IDLE_SECONDS:
                shutil.rmtree(directory)
