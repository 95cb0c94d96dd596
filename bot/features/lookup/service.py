"""Find entries in the games that the caller can see at this table."""

from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256

from bot.application.errors import NotFoundError
from bot.application.table_context import TableContext
from bot.application.transactions import read_transaction
from bot.features.participants.service.creatures import load_saved_creatures
from bot.features.participants.service.fight_storage import get_game_system
from rules.combat.foe_articles import describe_foe
from rules.combat.foes import find_creature_foe
from rules.combat.participants import Participant
from rules.common.errors import UserError
from rules.common.text import normalize_name, resolve_name
from rules.game_system.articles import Article, build_articles, get_article_spellings
from rules.game_system.system import GameSystem


@dataclass(frozen=True, slots=True)
class LookupViewModel:
    name_digest: str
    articles: list[Article]


@read_transaction
async def find_entry(context: TableContext, input_name: str) -> LookupViewModel:
    spellings = await _collect_spellings(context)
    if not spellings:
        raise UserError("This table's game lists nothing to look up. /system show has its rules.")
    name = resolve_name(input_name, spellings, "entry")
    return await _build_view(context, lambda spelling: spelling == normalize_name(name))


@read_transaction
async def get_entry(context: TableContext, name_digest: str) -> LookupViewModel:
    return await _build_view(context, lambda spelling: _compute_digest(spelling) == name_digest)


@read_transaction
async def list_entry_names(context: TableContext) -> list[str]:
    return sorted((await _collect_spellings(context)).values())


def _list_systems(context: TableContext) -> list[GameSystem]:
    """Return the table's games, after the version that the caller's character uses."""
    own_systems = [character.system] if (character := context.active_character) else []
    table_systems = sorted(
        context.table.allowed_games.values(), key=lambda system: system != context.table.upload
    )
    return list(dict.fromkeys([*own_systems, *table_systems]))


async def _collect_spellings(context: TableContext) -> dict[str, str]:
    spellings: dict[str, str] = {}
    if context.is_gm:
        for system in context.table.allowed_games.values():
            spellings |= system.creatures.spellings
        saved_creatures = await load_saved_creatures(context)
        spellings |= {spelling: saved.foe.name for spelling, saved in saved_creatures.items()}
    for system in reversed(_list_systems(context)):
        spellings |= get_article_spellings(system)
    return spellings


async def _build_view(context: TableContext, is_match: Callable[[str], bool]) -> LookupViewModel:
    spelling = next(filter(is_match, await _collect_spellings(context)), None)
    if spelling is None:
        raise NotFoundError("entry")
    article_lists = (build_articles(system, spelling) for system in _list_systems(context))
    articles = next(filter(None, article_lists), list[Article]())
    if context.is_gm and (creature := await _find_creature(context, spelling)):
        articles.append(describe_foe(creature))
    return LookupViewModel(_compute_digest(spelling), articles)


async def _find_creature(context: TableContext, spelling: str) -> Participant | None:
    """Return the saved creature, or else the game's, in the version that /foe add uses."""
    table = context.table
    if saved := (await load_saved_creatures(context)).get(spelling):
        return Participant(0, get_game_system(table, saved.foe.game), saved.foe)
    for system in table.allowed_games.values():
        if foe := find_creature_foe(system, spelling):
            return Participant(0, system, foe)
    return None


def _compute_digest(spelling: str) -> str:
    """Return a short key for a custom_id, in which a name may not fit."""
    return sha256(spelling.encode()).hexdigest()[:16]
