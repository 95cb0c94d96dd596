"""A short run of the soak test."""

from tests.process.soak.runner import run_soak


async def test_sigkill_neither_loses_nor_duplicates_writes(loopback, database_url):
    checked_counts = await run_soak(loopback, database_url, kill_count=4, seed=1)
    assert checked_counts["rolls"]
    assert checked_counts["rulings_and_changes"]
    assert checked_counts["rerolls"]
    assert checked_counts["actions"]
    assert checked_counts["undone changes"]
