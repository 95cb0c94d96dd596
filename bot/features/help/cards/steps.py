"""Derive the caller's next steps from their character, their role and the channel's fight."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from bot.features.characters.creation import routes as creation_routes
from bot.features.characters.requests.routes import OPEN_QUEUE
from bot.features.characters.sheets import routes as sheet_routes
from bot.features.characters.sheets.cards.save_buttons import build_save_buttons
from bot.features.checks.routes import ROLL_GROUP_CHECK
from bot.features.help import routes
from bot.features.help.service import HelpViewModel
from bot.features.tables.routes import SHOW_METHODS, SHOW_SETTINGS
from bot.ui.route import CustomId
from bot.ui.text import format_markdown
from rules.character.draft import DraftStage
from rules.character.model import Character
from rules.character.request import RequestType
from rules.checks.resolution import format_check_title
from rules.combat.initiative import InitiativeOrder
from rules.common.text import format_count
from rules.sheet.action_index import index_actions
from rules.sheet.level_choices import list_open_picks
from rules.sheet.point_allocation import list_allocatable_point_types
from rules.sheet.spells import needs_first_spell

MAX_STEPS = 5


@dataclass(frozen=True, slots=True)
class Step:
    text: str
    hint: str = ""
    buttons: Mapping[str, CustomId] = frozendict()
    """The custom_id of each button, by label."""


def list_steps(view: HelpViewModel) -> list[Step]:
    """Return at most `MAX_STEPS` steps, starting with those that other members wait for."""
    return list(_iter_steps(view))[:MAX_STEPS]


def _iter_steps(view: HelpViewModel) -> Iterator[Step]:
    character = view.active_character
    is_running_table = view.is_gm and not view.is_personal
    if view.request_count:
        yield Step(
            f"**{format_count(view.request_count, 'request')}** waiting for your ruling.",
            buttons={"Open the queue": OPEN_QUEUE()},
        )
    if character:
        for button in build_save_buttons(character.id, character.evaluator):
            yield Step(
                format_markdown(t"**{character.name}** has a save to roll."),
                buttons={button["label"]: button["custom_id"]},
            )
    if group_check := view.pending_group_check:
        yield Step(
            format_markdown(
                t"**The GM has called:** {format_check_title(group_check.check.name)}."
            ),
            "Your roll is posted in this channel, and the first one stands.",
            {"Roll": ROLL_GROUP_CHECK(group_check.id)},
        )
    if view.fight_order and (character or view.is_gm):
        yield _build_fight_step(view, view.fight_order)
    if view.draft_character:
        yield _build_draft_step(view.draft_character, is_gm=view.is_gm)
    if character:
        yield from _iter_character_steps(character, is_gm=view.is_gm)
    if is_running_table:
        yield from _iter_gm_steps(view)
    if not (character or view.draft_character):
        yield _build_creation_step(view, is_running_table=is_running_table)


def _build_fight_step(view: HelpViewModel, order: InitiativeOrder) -> Step:
    character = view.active_character
    character_id = character.id if character else None
    if character and order.position.round and order.position.combatant_id == character_id:
        text, hint = "**It is your turn.**", _format_turn_hint(character)
    elif character_id and character_id not in order.character_ids:
        text, hint = "**There is a fight here.**", "Press **Join** on its card to roll initiative."
    elif not view.is_gm:
        text, hint = "**You are in a fight.**", "You'll be pinged when it is your turn."
    elif order.position.round:
        text = f"**The fight is in round {order.position.round}.**"
        hint = "**Next turn** moves it on, and **End** finishes it."
    else:
        text, hint = "**The fight hasn't started.**", "Use `/foe add`, then press **Start**."
    return Step(text, hint, {"Show the fight": routes.SHOW_FIGHT()})


def _format_turn_hint(character: Character) -> str:
    if index_actions(character.evaluator):
        return "On your turn's card, tap an action and a target, then **End turn**."
    return "Roll with `/check` or `/roll`, then press **End turn** on your turn's card."


def _build_draft_step(character: Character, *, is_gm: bool) -> Step:
    open_draft = creation_routes.OPEN_DRAFT()
    if character.open_request and not is_gm:
        return _build_waiting_step({"Open your draft": open_draft})
    last_request = character.requests[-1] if character.requests else None
    if last_request and last_request.decision and not last_request.decision.is_final:
        text, hint = "**The GM has answered.**", "Your draft shows the ruling."
    elif character.stage is DraftStage.PREVIEW:
        text, hint = "**Your character is nearly ready.**", "Look over the preview, and finish."
    else:
        text, hint = "**You have a draft waiting.**", "It is saved where you left it."
    return Step(text, hint, {"Continue": open_draft})


def _build_waiting_step(buttons: Mapping[str, CustomId]) -> Step:
    return Step(
        "**Your request is waiting for the GM.**",
        "You'll be pinged. Until then you can add a note, or withdraw it.",
        buttons,
    )


def _iter_character_steps(character: Character, *, is_gm: bool) -> Iterator[Step]:
    evaluator, name = character.evaluator, character.name
    edit_button = {"See the change": sheet_routes.SHOW_EDITOR_PAGE(character.id, 0)}
    if (request := character.open_request) and not is_gm:
        is_change = request.request_type is RequestType.CHANGE
        yield _build_waiting_step(
            edit_button if is_change else {"See the request": creation_routes.OPEN_DRAFT()}
        )
    elif character.proposal and not request:
        yield Step("**Your edit isn't on the sheet yet.**", "It needs approval.", edit_button)
    elif character.restart and character.restart.is_unused:
        yield Step(
            "**You may start again.**",
            format_markdown(t"{name} retires when you roll new scores or post a new sheet."),
            {"Make a character": creation_routes.OPEN_DRAFT()},
        )
    level_buttons = {}
    if list_open_picks(evaluator):
        level_buttons["Make choices"] = sheet_routes.OPEN_LEVEL_CHOICES(character.id)
    if list_allocatable_point_types(evaluator):
        level_buttons["Place points"] = sheet_routes.OPEN_POINT_ALLOCATION(character.id)
    if level_buttons:
        noun = "choices to make" if "Make choices" in level_buttons else "points to place"
        yield Step(format_markdown(t"**{name}** has {noun}."), buttons=level_buttons)
    if needs_first_spell(evaluator):
        yield Step(
            format_markdown(t"**{name}** has no spells yet."), "Choose them with `/spell add`."
        )
    yield Step(
        format_markdown(t"You are playing **{name}**."),
        "Roll a check from the sheet. Record damage with `/track`.",
        {"Open sheet": sheet_routes.SHOW_SHEET_PAGE(character.id, 0)},
    )


def _iter_gm_steps(view: HelpViewModel) -> Iterator[Step]:
    table = view.table
    settings_label = "Table settings" if table.settings.has_named_gms else "Name the GM"
    settings_button = {settings_label: SHOW_SETTINGS(table.id)}
    invite_button = {"Invite players": routes.INVITE_PLAYERS()}
    if view.living_count:
        yield Step(
            f"**You are the GM** of {format_count(view.living_count, 'character')}.",
            "Ask for a check with `/gm call`, or begin a fight with `/initiative`.",
            {"See the party": sheet_routes.SHOW_PARTY_PAGE(0)} | invite_button | settings_button,
        )
    elif game := table.fixed_game:
        yield Step(
            format_markdown(t"**You are the GM**, and the game is {game.name}."),
            "Next, post a card in this channel from which players make their characters.",
            invite_button | settings_button,
        )
    else:
        yield Step(
            "**You are the GM.** Choose the game, then invite your players.",
            "If you choose none, each player picks their own.",
            {"Choose the game": SHOW_METHODS(table.id)} | invite_button | settings_button,
        )


def _build_creation_step(view: HelpViewModel, *, is_running_table: bool) -> Step:
    open_draft = creation_routes.OPEN_DRAFT()
    if not view.can_play:
        return Step("**This table is for members with its player role.**", "Ask the GM for it.")
    if (character := view.blocking_character) and not view.is_gm:
        if character.open_request:
            return _build_waiting_step({"See the request": open_draft})
        return Step(
            "**You have no character in play.**",
            "A new one needs the GM's permission.",
            {"Start again": open_draft},
        )
    if is_running_table:
        return Step("Playing too?", buttons={"Make a character": open_draft})
    return Step(
        "**Start with a character.**",
        "Your draft is private, and your first roll stands.",
        {"Make a character": open_draft, "I have one on paper": creation_routes.ENTER_CHARACTER()},
    )
