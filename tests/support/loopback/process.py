"""A bot subprocess connected to the loopback server."""

import os
import subprocess
import sys
import uuid
from pathlib import Path

PROJECT_ROOT = Path(__file__).parents[3]
# The subprocess must not inherit these settings from the developer's environment.
_EXCLUDED_VARIABLES = {"DATABASE_URL", "DISCORD_TOKEN", "SHARD_COUNT", "SHARD_IDS", "DYNO"}


class BotProcess:
    """A bot subprocess. `program` is "statwright" or "baseline", and `env` overrides variables."""

    def __init__(
        self,
        discord,
        database_url,
        *,
        program="statwright",
        rate_limit=False,
        shard_count=1,
        shard_ids=None,
        descriptor_limit=None,
        env=None,
    ):
        # The gateway identifies each process by its unique token.
        self.token = f"loopback.{uuid.uuid4().hex}"
        self._discord = discord
        self._process = None
        self._log_path = discord.directory / f"{self.token}.log"
        self._log_path.touch()
        self._shard_count = len(shard_ids or range(shard_count))
        self._arguments = [program, discord.url, *([] if rate_limit else ["--no-rate-limit"])]
        if descriptor_limit:
            self._arguments.append(f"--descriptor-limit={descriptor_limit}")
        self._env = {
            name: value for name, value in os.environ.items() if name not in _EXCLUDED_VARIABLES
        }
        self._env |= {
            "DISCORD_TOKEN": self.token,
            "DATABASE_URL": database_url,
            "SHARD_COUNT": str(shard_count),
            "PYTHONPATH": str(PROJECT_ROOT),
            "PYTHONUNBUFFERED": "1",
            "PYTHONUTF8": "1",
        }
        if shard_ids:
            self._env["SHARD_IDS"] = ",".join(map(str, shard_ids))
        self._env |= env or {}
        discord.tokens.add(self.token)

    @property
    def pid(self):
        return self._process.pid

    @property
    def is_running(self):
        return self._process is not None and self._process.poll() is None

    @property
    def output(self):
        """The combined stdout and stderr of every run of this process."""
        return self._log_path.read_text(encoding="utf-8")

    def spawn_process(self):
        """Start the process without waiting for it to connect."""
        with self._log_path.open("ab") as log_file:
            self._process = subprocess.Popen(
                [sys.executable, "-m", "tests.support.launch", *self._arguments],
                env=self._env,
                cwd=self._discord.directory,
                stdout=log_file,
                stderr=log_file,
            )

    async def start_process(self):
        """Start the process and wait until all its shards have connected."""
        self.spawn_process()
        await self._discord.wait_until(
            lambda: self._is_connected() or not self.is_running, "the bot", 60
        )
        assert self.is_running, f"The bot exited with {self._process.returncode}:\n{self.output}"

    async def wait_for_exit(self):
        """Wait for the process to exit and return its exit code."""
        await self._discord.wait_until(lambda: not self.is_running, "the bot to exit", 60)
        self._discord.remove_sessions(self.token)
        return self._process.returncode

    async def terminate_process(self):
        """Send SIGTERM and return the exit code."""
        self._process.terminate()
        return await self.wait_for_exit()

    async def kill_process(self):
        """Send SIGKILL. Pending actions raise `NoResponseError`."""
        self._process.kill()
        await self.wait_for_exit()

    async def restart_process(self):
        """Kill the process if it is running, then start it."""
        if self.is_running:
            await self.kill_process()
        await self.start_process()

    def _is_connected(self):
        sessions = self._discord.gateway.sessions
        return sum(session.token == self.token for session in sessions) >= self._shard_count
