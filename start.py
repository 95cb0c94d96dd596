"""Set Statwright up in .venv when needed, then run it.

python start.py demo    try the bot in your browser, with no token
python start.py test    run the tests on every core (further arguments go to pytest)
python start.py run     go live, with DISCORD_TOKEN in .env

Any other statwright command works too, such as: python start.py roll 4d6kh3
"""

# This file uses Python 3.8 syntax, so that older interpreters reach the version check.
from __future__ import annotations

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

MINIMUM_PYTHON = (3, 15)
PROJECT_ROOT = Path(__file__).resolve().parent
VENV_DIRECTORY = PROJECT_ROOT / ".venv"
IS_WINDOWS = sys.platform == "win32"
SCRIPTS_DIRECTORY = VENV_DIRECTORY / ("Scripts" if IS_WINDOWS else "bin")
VENV_PYTHON = SCRIPTS_DIRECTORY / ("python.exe" if IS_WINDOWS else "python")


def run_command(*command: str | Path, quiet: bool = False) -> bool:
    """Return whether `command` exited with status 0."""
    # stdout is reserved for the requested subcommand, whose output may be piped.
    output = subprocess.DEVNULL if quiet else sys.stderr
    exit_status = subprocess.call(command, cwd=PROJECT_ROOT, stdout=output, stderr=output)  # noqa: S603
    return exit_status == 0


def ensure_venv() -> None:
    """Create .venv, replacing one that lacks pip or is older than MINIMUM_PYTHON."""
    check_script = f"import pip, sys; sys.exit(sys.version_info < {MINIMUM_PYTHON})"
    if VENV_PYTHON.exists() and run_command(VENV_PYTHON, "-c", check_script, quiet=True):
        return
    if not run_command(sys.executable, "-m", "venv", "--clear", VENV_DIRECTORY):
        sys.exit(
            f"Could not create {VENV_DIRECTORY}. On Debian or Ubuntu, install python3.15-venv."
        )


def install_project(extra: str | None) -> None:
    """Install the project, unless `extra` is installed and the dependency files are unchanged."""
    requirements = (PROJECT_ROOT / "requirements.txt").read_text(encoding="utf-8")
    pyproject = (PROJECT_ROOT / "pyproject.toml").read_text(encoding="utf-8")
    expected_digest = hashlib.sha256(
        f"{PROJECT_ROOT}{requirements}{pyproject}".encode()
    ).hexdigest()
    digest_file = VENV_DIRECTORY / f"installed-{extra or 'run'}"
    if VENV_PYTHON.exists() and digest_file.exists() and digest_file.read_text() == expected_digest:
        return
    sys.stderr.write("Installing Statwright into .venv. The first time takes a minute.\n")
    ensure_venv()
    pinned_requirements = [line for line in requirements.splitlines() if "==" in line]
    pip_install = (VENV_PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check")
    if not run_command(
        *pip_install, *pinned_requirements, "--editable", f".[{extra}]" if extra else "."
    ):
        sys.exit("The installation failed: see pip's message above, and check your connection.")
    digest_file.write_text(expected_digest)


def exec_command(*command: str | Path) -> None:
    """Replace this process with `command`, so that it receives SIGINT and SIGTERM directly."""
    if IS_WINDOWS:
        process = subprocess.Popen(command)  # noqa: S603
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        sys.exit(process.wait())
    os.execv(command[0], command)  # noqa: S606


def main(arguments: list[str]) -> None:
    if sys.version_info < MINIMUM_PYTHON:
        sys.exit(
            f"Statwright needs Python 3.15 or later, and this is {sys.version.split()[0]}. "
            "Get a newer one from https://www.python.org/downloads/"
        )
    if not arguments:
        sys.exit(__doc__)
    command = arguments[0]
    install_project(command if command in ("demo", "test") else None)
    if command == "test":
        os.chdir(PROJECT_ROOT)
        # "auto" would count only physical cores. A later -n in `arguments` overrides this one.
        # worksteal redistributes the slow process tests, which are collected consecutively.
        xdist_options = ("-n", "logical", "--dist", "worksteal")
        exec_command(VENV_PYTHON, "-m", "pytest", *xdist_options, *arguments[1:])
    else:
        exec_command(
            SCRIPTS_DIRECTORY / ("statwright.exe" if IS_WINDOWS else "statwright"), *arguments
        )


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
