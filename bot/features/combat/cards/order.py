"""The GM's panel that changes an initiative, orders a tie and delays a turn."""

from itertools import batched

from bot.features.combat import routes
from bot.features.combat.service.fights import FightViewModel
from bot.ui.components import (
    MAX_SELECT_OPTIONS,
    Card,
    Component,
    build_button,
    build_button_rows,
    build_card,
    build_option,
    build_select,
    format_subtext,
)
from bot.ui.modals import Modal, build_text_field
from rules.combat.initiative import Combatant
from rules.common.text import format_number

INITIATIVE_MODAL = Modal(
    "Set initiative",
    [build_text_field("Initiative", key=routes.NEW_INITIATIVE_KEY, placeholder="15")],
)


def build_order_panel(view: FightViewModel, selected_id: int) -> Card:
    """Build the panel for `selected_id`, or else for the current or first combatant."""
    fight_key, combatants = view.fight.key, view.order.combatants
    back_button = build_button("Done", routes.MANAGE_FIGHT(fight_key))
    if not combatants:
        return build_card("Nobody is in the fight.", build_button_rows(back_button))
    ids = [combatant.id for combatant in combatants]
    index = next(
        (ids.index(key) for key in (selected_id, view.order.position.combatant_id) if key in ids), 0
    )
    selected, later_combatants = combatants[index], combatants[index + 1 :]

    def build_options(chunk: tuple[Combatant, ...]) -> list[Component]:
        return [
            build_option(
                f"{format_number(entry.initiative)} · {view.participants[entry.id].name}",
                entry.id,
                selected=entry is selected,
            )
            for entry in chunk
        ]

    def build_move_button(label: str, other_index: int) -> Component | None:
        if not 0 <= other_index < len(ids):
            return None
        route = routes.MOVE_COMBATANT(fight_key, selected.id, ids[other_index], other_index > index)
        return build_button(label, route)

    name = view.participants[selected.id].name
    return build_card(
        "## Order",
        t"**{name}** has {format_number(selected.initiative)}: turn {index + 1} of {len(ids)}.",
        format_subtext("Passing another combatant takes its initiative."),
        [
            build_select(
                "Who", build_options(chunk), routes.SELECT_COMBATANT(fight_key, chunk_index)
            )
            for chunk_index, chunk in enumerate(
                batched(combatants, MAX_SELECT_OPTIONS, strict=False)
            )
        ],
        [
            build_select(
                "Delay until after…",
                build_options(chunk),
                routes.DELAY_TURN(fight_key, selected.id, chunk_index),
            )
            for chunk_index, chunk in enumerate(
                batched(later_combatants, MAX_SELECT_OPTIONS, strict=False)
            )
        ],
        build_button_rows(
            build_move_button("Earlier", index - 1), build_move_button("Later", index + 1)
        ),
        build_button_rows(
            build_button("Set initiative", routes.SET_INITIATIVE(fight_key, selected.id)),
            back_button,
        ),
    )
