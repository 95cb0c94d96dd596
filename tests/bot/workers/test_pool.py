"""Tests for the worker pool's isolation, limits and shutdown."""

import asyncio
import os
import signal
import subprocess
import sys
import time
from contextlib import asynccontextmanager

import discord
import psutil
import pytest
import simcord
from discord.ext import commands

from bot.workers.child import JobError
from bot.workers.pool import WorkerPool, current_scope_id
from rules.common.errors import UserError
from tests.bot.workers import jobs

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and niceness")


@asynccontextmanager
async def open_worker_pool(**limits):
    workers = WorkerPool(**limits)
    try:
        yield workers
    finally:
        await workers.close_pool()


@pytest.fixture
async def workers():
    async with open_worker_pool() as workers:
        yield workers


async def wait_until(condition):
    async with asyncio.timeout(30):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)


async def start_blocking_job(workers, directory):
    job = asyncio.create_task(
        workers.run_job(jobs.block_until_released, directory / "started", directory / "release")
    )
    await wait_until((directory / "started").exists)
    return job, int((directory / "started").read_text())


def has_exited(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


async def test_jobs_reuse_one_subprocess(workers):
    assert await workers.run_job(int, "ff", base=16) == 255
    assert await workers.run_job(os.getpid) == await workers.run_job(os.getpid) != os.getpid()


async def test_large_arguments_and_results_are_transferred_intact(workers):
    assert await workers.run_job(bytes.upper, b"a" * 3_000_000) == b"A" * 3_000_000


async def test_stdout_output_does_not_corrupt_result(workers):
    assert await workers.run_job(jobs.print_and_return) == "signal"


async def test_user_error_preserves_message(workers):
    with pytest.raises(UserError, match=r"^No such die at 3$"):
        await workers.run_job(jobs.raise_user_error)


async def test_unexpected_error_includes_traceback(workers):
    with pytest.raises(JobError, match="ZeroDivisionError"):
        await workers.run_job(divmod, 1, 0)


async def test_timeout_or_crash_does_not_affect_other_jobs(workers, tmp_path):
    unrelated_job, _ = await start_blocking_job(workers, tmp_path)
    with pytest.raises(UserError, match="too long"):
        await workers.run_job_with_timeout(0.1, time.sleep, 60)
    with pytest.raises(UserError, match="was stopped"):
        await workers.run_job(os._exit, 1)
    assert await workers.run_job(abs, -1) == 1
    (tmp_path / "release").touch()
    assert await unrelated_job == "released"


async def test_killed_idle_worker_is_replaced(workers):
    pid = await workers.run_job(os.getpid)
    psutil.Process(pid).kill()
    await wait_until(lambda: has_exited(pid))
    await asyncio.sleep(0.05)  # Its last thread exits just after the main thread.
    assert await workers.run_job(os.getpid) != pid


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
async def test_job_exceeding_memory_limit_is_rejected():
    async with open_worker_pool(memory_limit_bytes=100 * 2**20) as workers:
        with pytest.raises(UserError, match="memory"):
            await workers.run_job(bytearray, 200 * 2**20)
        assert await workers.run_job(bytearray, 1) == b"\0"


async def test_full_queue_rejects_new_job_and_runs_queued_jobs(tmp_path):
    async with open_worker_pool(process_count=1, max_queued_jobs=1) as workers:
        running_job, _ = await start_blocking_job(workers, tmp_path)
        queued_job = asyncio.create_task(workers.run_job(abs, -2))
        await asyncio.sleep(0)
        with pytest.raises(UserError, match="busy"):
            await workers.run_job(abs, -3)
        (tmp_path / "release").touch()
        assert await asyncio.gather(running_job, queued_job) == ["released", 2]


async def test_full_queue_of_one_scope_does_not_reject_or_delay_another(tmp_path):
    completed_scope_ids = []

    async def run_scoped_job(scope_id):
        current_scope_id.set(scope_id)
        await workers.run_job(abs, -2)
        completed_scope_ids.append(scope_id)

    async with open_worker_pool(process_count=1, max_queued_jobs=3) as workers:
        running_job, _ = await start_blocking_job(workers, tmp_path)
        tasks = [asyncio.create_task(run_scoped_job(scope_id)) for scope_id in (1, 1, 1, 1, 2, 3)]
        await asyncio.sleep(0)
        tasks.pop().cancel()
        (tmp_path / "release").touch()
        await asyncio.gather(running_job, *tasks)
    assert completed_scope_ids == [1, 2, 1, 1, 1]


async def test_idle_process_exits_and_is_replaced():
    async with open_worker_pool(idle_timeout_seconds=0.05) as workers:
        pid = await workers.run_job(os.getpid)
        await wait_until(lambda: has_exited(pid))
        assert await workers.run_job(os.getpid) != pid


async def test_close_terminates_processes_and_rejects_jobs(tmp_path):
    async with open_worker_pool(process_count=1) as workers:
        running_job, pid = await start_blocking_job(workers, tmp_path)
        queued_job = asyncio.create_task(workers.run_job(abs, -2))
        await asyncio.sleep(0)
    for job in (running_job, queued_job, workers.run_job(abs, -3)):
        with pytest.raises(UserError, match="restarting"):
            await job
    await wait_until(lambda: has_exited(pid))


async def test_worker_inherits_no_secrets_and_does_not_import_discord(workers, monkeypatch):
    for name in ("DISCORD_TOKEN", "DATABASE_URL"):
        monkeypatch.setenv(name, "secret")
    assert await workers.run_job(os.getenv, "DISCORD_TOKEN") is None
    assert await workers.run_job(os.getenv, "DATABASE_URL") is None
    assert not {"discord", "pytest"} & await workers.run_job(jobs.get_loaded_modules)


@posix_only
async def test_worker_has_lower_priority_and_ignores_sigint(workers, tmp_path):
    job, pid = await start_blocking_job(workers, tmp_path)
    assert psutil.Process(pid).nice() >= min(os.nice(0) + 1, 19)
    os.kill(pid, signal.SIGINT)
    (tmp_path / "release").touch()
    assert await job == "released"


PARENT_SCRIPT = """
import asyncio, pathlib, sys
from bot.workers.pool import WorkerPool, current_scope_id
from tests.bot.workers.jobs import block_until_released
paths = map(pathlib.Path, sys.argv[1:])
asyncio.run(WorkerPool(timeout_seconds=60).run_job(block_until_released, *paths))
"""


async def test_busy_worker_exits_when_parent_is_killed(tmp_path, pytestconfig):
    pid_path = tmp_path / "started"
    command = [sys.executable, "-c", PARENT_SCRIPT, pid_path, tmp_path / "never"]
    with subprocess.Popen(command, cwd=pytestconfig.rootpath) as parent:  # noqa: ASYNC220
        try:
            await wait_until(pid_path.exists)
            pid = int(pid_path.read_text())
            assert not has_exited(pid)
        finally:
            parent.kill()
    await wait_until(lambda: has_exited(pid))


async def test_jobs_and_timeouts_work_under_simcord(workers):
    bot = commands.Bot("!", intents=discord.Intents.all())

    @bot.command()
    async def run_jobs(context):
        try:
            await workers.run_job_with_timeout(0.1, time.sleep, 60)
        except UserError as error:
            await context.send(f"{await workers.run_job(abs, -7)} {error}")

    async with simcord.run(bot) as env:
        guild = env.create_guild()
        channel = guild.create_text_channel("table")
        await guild.add_member(env.create_user("player")).send(channel, "!run_jobs")
        assert channel.last_message.content.startswith("7 Working that out took too long")
