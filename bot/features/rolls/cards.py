"""Cards for a recorded roll or check, and the public placeholder for a hidden roll."""

from discord import ButtonStyle

from bot.features.characters.undo.cards import build_undo_button
from bot.features.participants.cards import format_status_changes
from bot.features.participants.service.saving import SavedChanges
from bot.features.rolls import routes
from bot.ui.components import (
    AccentColor,
    Card,
    Component,
    PortraitReference,
    build_button,
    build_button_rows,
    build_card,
    format_subtext,
)
from bot.ui.text import escape_markdown, format_markdown
from bot.ui.widgets import dice_text
from bot.ui.widgets.inline_lists import join_with_dots
from bot.ui.widgets.roll_summary import (
    format_check_target,
    format_outcome_label,
    format_roll_reference,
)
from rules.common.text import format_number
from rules.dice import RollLine
from rules.rolls.model import Roll, RollMetadata, Visibility
from rules.rolls.replay import replay_roll

_MAX_DICE_TEXT_LENGTH = 3200
_MAX_STATUS_LENGTH = 500
_MAX_TABLE_DICE_LENGTH = 200
_ACCENT_BY_PASSED = {
    True: AccentColor.SUCCESS,
    False: AccentColor.DANGER,
    None: AccentColor.DEFAULT,
}
_VISIBILITY_NOTES = {
    Visibility.PRIVATE: "Private: only the roller and GMs see this",
    Visibility.BLIND: "Blind: only GMs see this",
    Visibility.DRAFT: "Hidden until the sheet is posted",
}


def build_roll_card(
    roll: Roll, *, note: str = "", may_reveal: bool = False, saved: SavedChanges | None = None
) -> Card:
    """Build the full card for `roll`.

    Send it only to users who may see the roll. `note` is Markdown.
    """
    metadata, (line, results) = roll.metadata, replay_roll(roll)
    is_single_result = len(roll.parts) == 1
    return build_card(
        _format_roller(metadata),
        join_with_dots(escape_markdown(metadata.title), format_check_target(metadata)),
        _format_table_result(roll.metadata.row_text, line, results)
        if metadata.row_text
        else dice_text.format_line_results(line, results, max_length=_MAX_DICE_TEXT_LENGTH),
        format_outcome_label(metadata),
        format_status_changes(saved.status_changes, _MAX_STATUS_LENGTH) if saved else "",
        format_subtext(_format_recomputed_total(roll)),
        format_subtext(join_with_dots(note, _VISIBILITY_NOTES.get(roll.visibility, ""))),
        format_subtext(format_roll_reference(roll)),
        build_button_rows(
            _build_roll_again_button(roll),
            _build_reveal_button(roll) if may_reveal else None,
            build_undo_button(saved.undo_id) if saved else None,
        ),
        accent=_ACCENT_BY_PASSED[results[0][0].passed if is_single_result else None],
        portrait=PortraitReference(roll.character_id, metadata.portrait_digest)
        if roll.character_id and metadata.portrait_digest
        else None,
    )


def build_hidden_roll_card(roll: Roll) -> Card:
    """Build the public placeholder for a hidden roll.

    It shows the player but not the roll's purpose.
    """
    visibility_text = "blind" if roll.visibility is Visibility.BLIND else "privately"
    return build_card(
        t"**{roll.metadata.player_name}** rolled {visibility_text}.",
        format_subtext(format_roll_reference(roll)),
        build_button_rows(
            build_button("View", routes.VIEW_ROLL(roll.interaction_id), style=ButtonStyle.primary),
            _build_reveal_button(roll),
        ),
        accent=AccentColor.MUTED,
    )


def _format_table_result(
    row_text: str, line: RollLine, results: tuple[dice_text.StatementResults, ...]
) -> str:
    roll_texts = (
        f"{dice_text.format_breakdown(result, max_length=_MAX_TABLE_DICE_LENGTH)}"
        f" = {format_number(result.total)}"
        for (result,) in results
    )
    heading = format_markdown(t"### {line.statements[0].label}\n{row_text}")
    return f"{heading}\n{format_subtext(join_with_dots(*roll_texts))}"


def _format_recomputed_total(roll: Roll) -> str:
    check_result = roll.metadata.check_result
    if check_result is None or check_result.total is None:
        return ""
    return (
        f"The dice give {format_number(roll.parts[0].total)}, which this game counts as"
        f" {format_number(check_result.total)}"
    )


def _format_roller(metadata: RollMetadata) -> str:
    player_name, character_name = metadata.player_name, metadata.character_name
    if character_name and player_name:
        return format_markdown(t"**{character_name}** ({player_name})")
    return format_markdown(t"**{character_name or player_name or 'Someone'}**")


def _build_reveal_button(roll: Roll) -> Component:
    return build_button("Reveal", routes.REVEAL_ROLL(roll.interaction_id))


def _build_roll_again_button(roll: Roll) -> Component | None:
    if not (roll.metadata.input_text or roll.metadata.check):
        return None
    # The button stores the visibility that its card shows, even if the roll is revealed later.
    return build_button("Roll again", routes.ROLL_AGAIN(roll.interaction_id, roll.visibility))
