"""A job sees the changes of earlier jobs in its batch, although the batch caches its reads."""

import asyncio
from copy import replace
from types import SimpleNamespace

from bot.features.participants.state import Fight
from rules.character.model import CharacterStatus
from storage.batch import JobScope
from storage.queries import card_states, characters
from tests.support.sheets import build_eightfold
from tests.support.store_jobs import increment_event_count
from tests.support.stored_characters import insert_character_into_store

PLAYER = SimpleNamespace(id=5, name="Alice", channel=SimpleNamespace(id=9))


async def test_fights_follow_saves_and_deletions_in_one_batch(store_factory, database_url):
    store = await store_factory(database_url)
    await asyncio.gather(increment_event_count(store, 7), increment_event_count(store, 8))

    async def increment_key(tx):
        [table] = tx.tables
        fight = await card_states.get_state(tx, table.id, Fight, 1) or Fight(1, 0)
        if fight.key == 2:
            card_states.delete_state(tx, table.id, fight)
        else:
            card_states.save_state(tx, table.id, replace(fight, key=fight.key + 1))
        return fight.key

    writes = (store.run_write_job(JobScope(scope_id), increment_key) for scope_id in (7, 8) * 4)
    assert await asyncio.gather(*writes) == [0, 0, 1, 1, 2, 2, 0, 0]


async def test_characters_follow_saves_in_one_batch(store_factory, database_url):
    store = await store_factory(database_url)
    await insert_character_into_store(store, 7, PLAYER, build_eightfold())

    async def append_to_name(tx):
        [summary] = await characters.list_summaries(tx, 7, CharacterStatus.LIVING)
        [character] = await characters.list_by_ids(tx, 7, [summary.id])
        assert not await characters.list_by_ids(tx, 8, [summary.id])
        tx.save_character(replace(character, player_name=character.player_name + "!"))
        return summary.player_name

    names = await asyncio.gather(
        *(store.run_write_job(JobScope(7), append_to_name) for _ in range(3))
    )
    assert names == ["Alice", "Alice!", "Alice!!"]


async def test_change_outside_summary_is_read_and_stored(store_factory, database_url):
    store = await store_factory(database_url)
    await insert_character_into_store(store, 7, PLAYER, build_eightfold())

    async def increment_revision(tx):
        [summary] = await characters.list_summaries(tx, 7, CharacterStatus.LIVING)
        [character] = await characters.list_by_ids(tx, 7, [summary.id])
        tx.save_character(replace(character, revision=character.revision + 1))
        assert not tx.changes.has_new_summaries
        return character.revision

    writes = (store.run_write_job(JobScope(7), increment_revision) for _ in range(3))
    revisions = [
        *await asyncio.gather(*writes),
        await store.run_write_job(JobScope(7), increment_revision),
    ]
    assert revisions == list(range(revisions[0], revisions[0] + 4))
