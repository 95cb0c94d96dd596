"""Tests of seed reveals that run concurrently with rolls."""

import asyncio
import re

from rules.fairness.verification import verify_log
from tests.support import independent_verifier
from tests.support.roll_history import read_exported_lines


async def test_rolls_during_reveals_each_belong_to_one_period(loopback, database_url):
    loopback.response_timeout_seconds = 90  # The continuous rolls take priority over exports.
    server = loopback.add_server()
    gm = server.add_member("GM", can_manage=True)
    players = [server.add_member(f"Player {index}") for index in range(6)]
    bots = [await loopback.start_bot(database_url) for _ in range(2)]
    displayed_rolls, stop_event = [], asyncio.Event()

    async def repeat_rolls(player):
        while not stop_event.is_set():
            card = await player.run_command("/roll", dice="3d6")
            number, fingerprint = re.search(r"Roll (\d+) · seed (\w+)", card.text).groups()
            displayed_rolls.append((int(number), fingerprint))

    async def wait_for_more_rolls():
        initial_count = len(displayed_rolls)
        await loopback.wait_until(lambda: len(displayed_rolls) > initial_count + 2 * len(players))

    roll_tasks = [
        asyncio.create_task(repeat_rolls(player.copy_for_bots(bots[index % 2])))
        for index, player in enumerate(players)
    ]
    reveals = []
    for _ in range(4):
        await wait_for_more_rolls()
        reveals.append(await gm.copy_for_bots(bots[0]).run_command("/dice reveal"))
    await wait_for_more_rolls()
    concurrent_export = await gm.click_button(await gm.run_command("/dice log"), "Export")
    stop_event.set()
    await asyncio.gather(*roll_tasks)
    final_export = await gm.click_button(await gm.run_command("/dice log"), "Export")

    assert verify_log(read_exported_lines(concurrent_export)).recomputed_count
    lines = read_exported_lines(final_export)
    periods = verify_log(lines).periods
    assert [row[2] for row in independent_verifier.verify_log(lines)] == [
        period.digest for period in periods
    ]
    logged_rolls = [
        (roll_number, period.fingerprint)
        for period in periods
        for roll_number in range(period.first_roll, period.first_roll + period.roll_count)
    ]
    assert sorted(displayed_rolls) == logged_rolls
    for reveal, period in zip(reveals, periods[:-1], strict=True):
        assert period.digest in reveal
