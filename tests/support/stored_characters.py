"""Save a completed sheet directly to a server's default table, bypassing character creation."""

from itertools import count
from pathlib import Path

from bot.application.table_factory import build_table
from rules.character.draft import Draft
from rules.character.model import Character, CharacterStatus
from rules.game_system.loader import load_system
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.model import Profile, Sheet
from rules.table.model import Settings
from storage.batch import JobScope

_CHARACTER_IDS = count(1)


def build_example_character(system_id, details=None, **scores):
    system = load_system(
        (Path(__file__).parents[2] / "examples" / f"{system_id}.toml").read_text("utf-8")
    )
    return SheetEvaluator(
        system, Sheet(Profile("Ada", frozendict(details or {})), frozendict(scores))
    )


async def insert_character(environment, player, evaluator):
    await insert_character_into_store(environment.bot.app.store, environment.id, player, evaluator)


async def insert_character_into_store(store, server_id, player, evaluator):
    character = Character(
        *(
            next(_CHARACTER_IDS),
            server_id,
            player.id,
            player.name,
            player.channel.id,
            1,
            evaluator.system,
        ),
        Draft(imported_sheet=evaluator.sheet),
        status=CharacterStatus.LIVING,
        active=True,
        posted_sheet=evaluator.sheet,
    )

    async def save_character(tx):
        if not tx.tables:
            tx.save_table(build_table(server_id, server_id, Settings()))
        tx.save_system(server_id, evaluator.system)
        tx.save_character(character)

    await store.run_write_job(JobScope(server_id, player.id), save_character)
