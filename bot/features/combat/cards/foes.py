"""The GM's panel of foes' hit points, and the modals that change a fight's combatants."""

from itertools import batched

from discord import ButtonStyle, ComponentType

from bot.features.characters.undo.cards import build_undo_button
from bot.features.combat import routes
from bot.features.combat.cards.fights import format_combatant_name, list_status_labels
from bot.features.combat.service.fights import FightViewModel
from bot.features.combat.service.foes import FoeListViewModel
from bot.ui.components import (
    MAX_SELECT_OPTIONS,
    Card,
    Component,
    build_button,
    build_button_rows,
    build_card,
    build_option,
    format_subtext,
)
from bot.ui.modals import Modal, build_choice_field, build_labelled_field, build_text_field
from bot.ui.text import escape_markdown, format_markdown
from bot.ui.widgets.inline_lists import join_with_dots
from bot.ui.widgets.lists import format_entries
from bot.ui.widgets.pagination import paginate_lines
from bot.ui.widgets.roll_summary import format_roll_reference, format_roll_summary
from rules.character.model import Character
from rules.combat.initiative import MAX_COMBATANTS, Combatant, Foe
from rules.common.text import format_list
from rules.rolls.model import AdvantageMode, Roll

ADD_FOES_MODAL = Modal(
    "Add foes",
    [
        build_text_field(
            "Name",
            key=routes.FOE_NAME_KEY,
            description="A listed or saved creature brings its numbers and actions.",
            placeholder="Goblin",
        ),
        build_text_field("How many", key=routes.FOE_COUNT_KEY, required=False, placeholder="1"),
        build_text_field(
            "Hit points",
            key=routes.HIT_POINTS_KEY,
            required=False,
            description="For each. Only GMs see them.",
            placeholder="7, or 2d6",
        ),
        build_text_field(
            "Initiative bonus",
            key=routes.INITIATIVE_KEY,
            required=False,
            description="Or =15 to place them with no roll.",
            placeholder="+2",
        ),
        build_text_field("Defence", key=routes.DEFENCE_KEY, required=False, placeholder="13"),
    ],
)
_COMPANION_FIELDS = [
    build_text_field(
        "Companion's name",
        key=routes.FOE_NAME_KEY,
        required=False,
        description="It takes its own turn. /action add gives it attacks.",
    ),
    build_text_field("Companion's hit points", key=routes.HIT_POINTS_KEY, required=False),
    build_text_field("Companion's defence", key=routes.DEFENCE_KEY, required=False),
]
COMPANION_MODAL = Modal("Bring a companion", _COMPANION_FIELDS)
JOIN_MODAL = Modal(
    "Join the fight",
    [
        build_text_field(
            "Bonus",
            key=routes.BONUS_KEY,
            required=False,
            description="Added to what your sheet gives.",
            placeholder="+2, or 1d4",
        ),
        build_choice_field(
            "Edge",
            [build_option(mode.capitalize(), mode) for mode in AdvantageMode],
            key=routes.EDGE_KEY,
            required=False,
            description="Advantage or disadvantage, if you have one.",
        ),
        *_COMPANION_FIELDS,
    ],
)


def build_foes_panel(view: FightViewModel) -> Card:
    """Build the foes panel. It is for GMs only, so it must be ephemeral."""
    fight_key, roll = view.fight.key, view.roll
    foes = [combatant for combatant in view.order.combatants if combatant.foe]

    def format_entry(combatant: Combatant, max_length: int) -> str:
        hit_points_text = _format_hit_points(combatant.foe)
        suffix = f" **{hit_points_text}**"
        return format_combatant_name(view, combatant, max_length - len(suffix)) + suffix

    return build_card(
        "## Foes",
        format_subtext("Only GMs see this. A foe at 0 loses its turns."),
        *format_entries(sorted(foes, key=lambda combatant: -combatant.id), format_entry),
        "" if foes else "There are none yet.",
        format_subtext(escape_markdown(view.note)),
        format_subtext(f"{_format_roll_labels(roll)}: {format_roll_summary(roll, max_length=200)}")
        if roll
        else "",
        format_subtext(format_roll_reference(roll)) if roll else "",
        build_button_rows(
            build_button(
                "Hit points", routes.CHANGE_HIT_POINTS(fight_key), style=ButtonStyle.primary
            )
            if foes
            else None,
            build_button("Add foes", routes.ADD_FOES(fight_key)),
            build_undo_button(view.undo_id),
        ),
        build_button_rows(
            build_button("Add characters", routes.ADD_CHARACTERS(fight_key)),
            build_button("Remove", routes.REMOVE_COMBATANTS(fight_key))
            if view.order.combatants
            else None,
            build_button("Order", routes.SHOW_ORDER(fight_key)) if view.order.combatants else None,
        ),
    )


def build_foe_list_card(view: FoeListViewModel, page_index: int) -> Card:
    """Build the numbers of the fight's foes and of the saved creatures. It is for GMs only."""
    fight_view, lines = view.fight_view, ["## In this fight"]
    for foe_id, foe in sorted(fight_view.order.foes.items(), reverse=True) if fight_view else ():
        labels = list_status_labels(fight_view.participants[foe_id]) if fight_view else []
        lines.append(_format_foe(foe, _format_hit_points(foe), *labels))
    if not lines[1:]:
        lines.append("No foes. `/foe add` brings some.")
    lines.append("## Saved creatures")
    lines += [
        _format_foe(foe, f"{foe.maximum} hit points" if foe.maximum else "no hit points")
        for foe in view.saved_foes
    ] or ["None. `/foe save` keeps a foe for later fights."]
    text, page_buttons = paginate_lines(lines, page_index, routes.SHOW_FOE_PAGE)
    return build_card(text, build_button_rows(*page_buttons))


def _format_foe(foe: Foe, hit_points_text: str, *labels: str) -> str:
    defence_text = "" if foe.defence is None else f"defence {foe.defence}"
    return format_markdown(t"**{foe}** {join_with_dots(hit_points_text, defence_text, *labels)}")


def build_hit_points_modal(view: FightViewModel) -> Modal:
    foes = sorted(view.order.foes.items(), reverse=True)
    options = [build_option(str(foe), foe_id, _format_hit_points(foe)) for foe_id, foe in foes]
    hint = "-4 for damage, +1d6 to heal, or =10 to set."
    return Modal(
        "Hit points",
        [
            *_build_selects(options),
            build_text_field("Change", key=routes.CHANGE_KEY, description=hint, placeholder="-4"),
        ],
    )


def build_removal_modal(view: FightViewModel) -> Modal:
    options = [
        build_option(
            str(combatant.foe or view.characters[combatant.id].name),
            combatant.id,
            "Down" * combatant.is_down,
        )
        for combatant in view.order.combatants
    ]
    return Modal("Remove from the fight", _build_selects(options))


def build_add_characters_modal(absent_characters: list[Character]) -> Modal:
    options = [
        build_option(character.name, character.id, character.player_name)
        for character in absent_characters[:MAX_COMBATANTS]
    ]
    return Modal("Roll initiative for", _build_selects(options))


def _build_selects(options: list[Component]) -> list[Component]:
    """Split `options` across as many selects as needed. A single option is preselected."""
    if len(options) == 1:
        options = [options[0] | {"default": True}]
    chunks = list(batched(options, MAX_SELECT_OPTIONS, strict=False))
    is_single_select = len(chunks) == 1
    field = {
        "type": ComponentType.select.value,
        "required": is_single_select,
        "min_values": int(is_single_select),
    }
    return [
        build_labelled_field(
            "Who" if is_single_select else f"Who, list {number}",
            "Choose one or several.",
            field | {"options": list(chunk), "max_values": len(chunk)},
            key=routes.COMBATANTS_KEY
            if is_single_select
            else routes.NUMBERED_COMBATANTS_KEY.format(number=number),
        )
        for number, chunk in enumerate(chunks, 1)
    ]


def _format_roll_labels(roll: Roll) -> str:
    return format_list(dict.fromkeys(part.label.lower() for part in roll.parts)).capitalize()


def _format_hit_points(foe: Foe | None) -> str:
    if foe is None or foe.maximum is None:
        return "no hit points"
    return f"{foe.hit_points}/{foe.maximum}"
