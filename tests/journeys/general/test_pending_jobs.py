"""What users see while a deletion or an erasure is unfinished."""

from storage.errors import DatabaseUnavailableError
from tests.support.characters import post_eightfold
from tests.support.sql import execute_sql
from tests.support.tables import delete_table


def interrupt_batches(environment, monkeypatch):
    async def raise_outage(*_):
        raise DatabaseUnavailableError

    monkeypatch.setattr(environment.bot.app.store, "write_until_done", raise_outage)


async def test_default_table_refuses_commands_during_deletion(environment, gm, alice, monkeypatch):
    await post_eightfold(environment, alice)
    group_check = await gm.run_command("/gm call", name="STR")
    await alice.click_button(group_check, "Roll")
    interrupt_batches(environment, monkeypatch)
    await delete_table(gm, "Main table")
    execute_sql(environment.database_url, "DELETE FROM rolls")

    assert "being deleted" in await alice.click_button(group_check, "Roll")
    assert "being deleted" in await alice.run_command("/roll", dice="d20")


async def test_other_table_is_hidden_during_deletion(environment, monkeypatch):
    channel = environment.add_channel("side")
    gm, alice = (
        environment.gm.copy_for_channel(channel),
        environment.alice.copy_for_channel(channel),
    )
    await gm.run_command("/table create", name="Vale")
    await post_eightfold(environment, alice)
    group_check = await gm.run_command("/gm call", name="STR")
    interrupt_batches(environment, monkeypatch)
    await delete_table(gm, "Vale")

    assert "Vale" not in await gm.run_command("/table list")
    assert "no longer at this table" in await alice.click_button(group_check, "Roll")
    assert "Roll 1 ·" in await alice.run_command("/roll", dice="d20")


async def test_logs_are_masked_during_erasure(environment, gm, alice, monkeypatch):
    await post_eightfold(environment, alice)
    await alice.run_command("/roll", dice="d20 ambush")
    interrupt_batches(environment, monkeypatch)
    question = await alice.click_button(await alice.run_command("/privacy"), "Erase my data")
    await alice.click_button(question, "Erase")
    assert (alice.id,) in execute_sql(environment.database_url, "SELECT player_id FROM rolls")

    for command in ("/dice log", "/gm history", "/party"):
        card = await gm.run_command(command)
        assert not any(text in card for text in ("Alice", "Mira", "ambush", str(alice.id)))
