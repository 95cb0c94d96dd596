"""Worker process: reads pickled jobs from stdin and writes pickled results to stdout."""

import os
import pickle
import signal
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue
from typing import BinaryIO, NoReturn
lazy import resource  # Not available on Windows.
lazy import traceback

from rules.common.errors import UserError

_NICENESS = 5
"""Gives the bot priority, yet lets a job on a busy host finish before its timeout."""
_LAZY_IMPORTERS = sys.stdlib_module_names | {"bot", "icepool", "rules", "storage"}
"""Packages whose imports are all lazy here, because a first job spends most of its time importing.

Other libraries, such as SQLAlchemy, depend on the side effects of their imports.
"""


class JobError(Exception):
    """An unexpected exception in a job. The message is the worker's traceback."""


def serve_jobs(memory_limit_bytes: int) -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.set_lazy_imports_filter(_allows_lazy_imports)
    sys.set_lazy_imports("all")
    _apply_resource_limits(memory_limit_bytes)
    requests, replies = _detach_pipes()
    jobs: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_read_jobs, args=(requests, jobs), daemon=True).start()
    with suppress(MemoryError, BrokenPipeError):
        while True:
            replies.write(_execute_job(jobs.get()))
            replies.flush()
    os._exit(1)


def _allows_lazy_imports(importer: str | None, _name: str, _fromlist: object) -> bool:
    return (importer or "").partition(".")[0] in _LAZY_IMPORTERS


def _apply_resource_limits(memory_limit_bytes: int) -> None:
    if sys.platform != "win32":
        os.nice(_NICENESS)
        # Fails on macOS or under a lower hard limit.
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (memory_limit_bytes, memory_limit_bytes))


def _detach_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Return the request and reply pipes.

    Redirect stdin and stdout, so that a `print` cannot corrupt a reply.
    """
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    null_descriptor = os.open(os.devnull, os.O_RDWR)
    os.dup2(null_descriptor, 0)
    os.dup2(null_descriptor, 1)
    return pipes


def _read_jobs(requests: BinaryIO, jobs: SimpleQueue[bytes]) -> NoReturn:
    """Queue jobs until `requests` closes, then exit, even during a job.

    The pipe closes however the parent terminates.
    """
    try:
        while True:
            jobs.put(pickle.load(requests))  # noqa: S301
    finally:
        os._exit(0)


def _execute_job(job: bytes) -> bytes:
    try:
        return pickle.dumps((pickle.loads(job)(), None))  # noqa: S301
    except MemoryError:
        raise
    except UserError as error:
        # Send the base class: a subclass with other constructor parameters fails to unpickle.
        return pickle.dumps((None, UserError(str(error))))
    except Exception:  # noqa: BLE001
        return pickle.dumps((None, JobError(traceback.format_exc())))
