"""The parent's handle to one worker process. Its methods block, so call them from a thread."""

import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from typing import IO, Any, cast

from rules.common.errors import UserError

# Enough to start Python and locate fonts. Excludes the token and the database URL.
_INHERITED_VARIABLES = (
    "APPDATA", "FONTCONFIG_FILE", "HOME", "LANG", "LD_LIBRARY_PATH", "LOCALAPPDATA", "PATH",
    "PYTHONHOME", "SYSTEMDRIVE", "SYSTEMROOT", "USERPROFILE", "WINDIR", "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
)  # fmt: skip

if sys.platform == "win32":
    _CREATION_FLAGS = subprocess.BELOW_NORMAL_PRIORITY_CLASS | subprocess.CREATE_NEW_PROCESS_GROUP
else:
    _CREATION_FLAGS = 0


class WorkerProcess:
    def __init__(self, memory_limit_bytes: int) -> None:
        # multiprocessing is unsuitable: its children inherit the environment and import `__main__`.
        self._child = subprocess.Popen(  # noqa: S603
            [
                sys.executable,
                "-P",
                "-c",
                f"from bot.workers.child import serve_jobs; serve_jobs({memory_limit_bytes})",
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=_build_environment(),
            process_group=0,
            creationflags=_CREATION_FLAGS,
        )
        self._requests = cast("IO[bytes]", self._child.stdin)
        self._replies = cast("IO[bytes]", self._child.stdout)
        self._is_killed = False

    @property
    def is_alive(self) -> bool:
        return not self._is_killed and self._child.poll() is None

    def run_job(self, job: bytes, timeout_seconds: float) -> Any:  # noqa: ANN401
        """Run the pickled `job` and return its result or raise its error.

        Kill the process after `timeout_seconds`.
        """
        kill_timer = threading.Timer(timeout_seconds, self.kill_child)
        kill_timer.start()
        try:
            pickle.dump(job, self._requests)
            self._requests.flush()
            result, error = pickle.load(self._replies)  # noqa: S301
        except EOFError, OSError, pickle.UnpicklingError:
            cause = "took too long" if self._is_killed else "ran out of memory or was stopped"
            self.kill_child()
            raise UserError(f"Working that out {cause}. Try something smaller.") from None
        finally:
            kill_timer.cancel()
            kill_timer.join()
        if error is not None:
            raise error
        return result

    def kill_child(self) -> None:
        self._is_killed = True
        self._child.kill()

    def reap_child(self) -> None:
        """Kill the process, wait for it to exit and close its pipes."""
        self.kill_child()
        self._child.wait()
        self._replies.close()
        with suppress(OSError):  # Closing flushes data that the child never read.
            self._requests.close()


def _build_environment() -> dict[str, str]:
    return {name: os.environ[name] for name in _INHERITED_VARIABLES if name in os.environ} | {
        "PYTHONPATH": os.pathsep.join(sys.path),
        # By default typst starts a thread per core, and each stack counts toward the memory limit.
        "RAYON_NUM_THREADS": "1",
    }
