"""Builders for tests of actions."""

from rules.character.draft import Draft
from rules.character.model import Character, CharacterStatus
from rules.combat.participants import Participant
from rules.game_system.loader import load_bundled_systems
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.model import ItemStack, Profile, Sheet
from tests.support.sheets import build_scores
from tests.support.stored_characters import insert_character
from tests.support.tables import set_game

FIFTH = load_bundled_systems()["fifth"]


def build_fifth(name, class_name, level=1, *, items=(), spells=(), race="Other", **scores):
    """Return a character with 10 in each other stat, and with `spells` prepared."""
    sheet = Sheet(
        Profile(name, frozendict(Race=race, Class=class_name)),
        build_scores(FIFTH, 10, scores),
        level,
        items=frozendict.fromkeys(items, ItemStack(1)),
        spells=frozendict.fromkeys(spells, True),
    )
    return SheetEvaluator(FIFTH, sheet)


async def set_up_fight(environment, gm, characters, foe_name="Goblin", foe_count=2):
    """Insert the evaluator of each player in `characters`, and add foes to a fifth fight."""
    await set_game(gm, "Fifth edition")
    for player, evaluator in characters.items():
        await insert_character(environment, player, evaluator)
    fight_card = await gm.run_command("/initiative")
    environment.dice.queue_faces(*[1] * foe_count)
    await gm.run_command("/foe add", name=foe_name, count=foe_count)
    return fight_card


def build_participant(evaluator, character_id=1):
    character = Character(
        *(character_id, 1, character_id, "Player", 1, 1, evaluator.system, Draft()),
        status=CharacterStatus.LIVING,
        posted_sheet=evaluator.sheet,
    )
    return Participant.from_character(character)


async def add_damage(gm, card, bonus):
    await gm.submit_modal(await gm.click_button(card, "Change"), {"Add to the damage": bonus})
