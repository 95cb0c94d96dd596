"""Jobs for the worker pool tests. Workers import this module, so keep its imports minimal."""

import os
import sys
import time
from pathlib import Path

from rules.common.errors import UserError


class PositionalError(UserError):
    def __init__(self, message, position):
        super().__init__(f"{message} at {position}")


def raise_user_error():
    raise PositionalError("No such die", 3)


def print_and_return():
    print("noise", flush=True)
    return "signal"


def get_loaded_modules():
    return set(sys.modules)


def block_until_released(pid_path: Path, release_path: Path):
    """Write the process id to `pid_path`, then block until `release_path` exists."""
    pid_path.with_suffix(".part").write_text(str(os.getpid()))
    pid_path.with_suffix(".part").rename(pid_path)
    while not release_path.exists():
        time.sleep(0.01)
    return "released"
