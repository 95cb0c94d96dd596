"""The draft card section for rolled dice, which grants can still change."""

from discord import ButtonStyle

from bot.features.characters.creation import routes
from bot.features.characters.creation.cards.common import (
    build_keep_button,
    build_request_button,
    build_restart_button,
    format_derived_preview,
    format_request_warning,
    format_stat_line,
)
from bot.features.characters.requests.cards.submission import build_request_status
from bot.features.characters.state import get_character_revision
from bot.ui.components import (
    AccentColor,
    Card,
    CardItem,
    Component,
    build_button,
    build_button_rows,
    build_card,
    build_option,
    build_select,
    build_separator,
    format_subtext,
)
from bot.ui.text import escape_markdown
from bot.ui.widgets.roll_summary import format_roll_reference
from bot.ui.widgets.scores import (
    format_faces,
    format_luck_line,
    format_percentage,
    format_stat_chips,
)
from rules.character.model import Character
from rules.common.text import format_count, format_list, format_number
from rules.creation.grants import list_available_grants
from rules.creation.steps import get_scores, require_method
from rules.game_system.methods.base import InputMode
from rules.game_system.methods.distribution import compute_total_distribution
from rules.game_system.ruling import Ruling


def build_dice_section(character: Character) -> list[CardItem]:
    grant_controls = _build_grant_controls(character)
    label = "Keep these scores" if character.draft.is_fixed_order else "Keep these dice"
    request_status = build_request_status(character)
    should_request_d6 = Ruling.D6 in list_available_grants(character.draft) and not request_status
    style = (
        ButtonStyle.secondary
        if grant_controls or character.open_request or should_request_d6
        else ButtonStyle.primary
    )
    request_button = build_request_button(
        character, ButtonStyle.primary if should_request_d6 else ButtonStyle.secondary
    )
    if _describe_unused_grants(character):
        confirm_button = build_button(
            label, routes.PROMPT_KEEP_CONFIRMATION(get_character_revision(character)), style=style
        )
    else:
        confirm_button = build_keep_button(character, label, style)
    return [
        *format_rolled_scores(character),
        format_derived_preview(character) if character.draft.is_fixed_order else "",
        format_subtext(
            format_roll_reference(last_roll) if (last_roll := character.draft.last_roll) else ""
        ),
        build_separator(),
        *grant_controls,
        *(request_status or ["" if grant_controls else _format_instruction(character)]),
        format_request_warning(character),
        build_button_rows(confirm_button, request_button, build_restart_button(character)),
    ]


def build_keep_confirmation_card(character: Character) -> Card:
    back_button = build_button("Go back", routes.SHOW_DRAFT_PAGE(character.id, routes.DEFAULT_PAGE))
    return build_card(
        f"### Move on without using {format_list(_describe_unused_grants(character), 'or')}?",
        "Your dice stay as they are, and anything unused is lost.",
        build_button_rows(build_keep_button(character, "Move on"), back_button),
        accent=AccentColor.PENDING,
    )


def format_rolled_scores(character: Character) -> list[str]:
    """Return lines for the score rolls, followed by the total and its percentile."""
    system, method = character.system, require_method(character.draft)
    scores = get_scores(character.draft)
    fraction_below = compute_total_distribution(
        method.get_formulas(system.score_constraints)
    ).get_probability_below(scores.rolled_total)
    if method.input_mode is InputMode.SPEND:
        dice_text = " ".join(f"`{format_number(score_roll.total)}`" for score_roll in scores.rolls)
        return [f"### {dice_text}", format_luck_line(scores.rolled_total, fraction_below, "Pool")]
    if method.input_mode is InputMode.ASSIGN:
        lines = [
            f"`{format_number(score_roll.total):>2}` {format_faces(score_roll)}"
            for score_roll in scores.rolls
        ]
    else:
        chips = format_stat_chips(character.evaluator).items()
        lines = [
            f"{format_stat_line(character, stat, chip)} · {format_faces(score_roll)}"
            for (stat, chip), score_roll in zip(chips, scores.rolls, strict=True)
        ]
    return [*lines, "\n" + format_luck_line(scores.rolled_total, fraction_below)]


def _format_instruction(character: Character) -> str:
    if Ruling.D6 in list_available_grants(character.draft):
        return "Ask the GM for your d6 of re-rolls, or keep these dice."
    return "Keep them, or ask for a second chance."


def _describe_unused_grants(character: Character) -> list[str]:
    draft = character.draft
    nouns = ((Ruling.REROLL, "re-roll"), (Ruling.SWAPS, "swap"), (Ruling.D6, "re-roll"))
    descriptions = [
        format_count(draft.count_remaining_uses(ruling), noun)
        for ruling, noun in nouns
        if draft.count_remaining_uses(ruling)
    ]
    if draft.d6_awaits_roll or Ruling.D6 in list_available_grants(draft):
        descriptions.append("your d6 of re-rolls")
    return descriptions


def _build_grant_controls(character: Character) -> list[CardItem]:
    draft, character_revision = character.draft, get_character_revision(character)
    components: list[CardItem] = []
    if remaining_count := draft.count_remaining_uses(Ruling.REROLL):
        count_text = format_count(remaining_count, "re-roll")
        components += [
            f"You have **{count_text}**. The new set replaces this one for good.",
            build_button_rows(
                build_button(
                    "Re-roll", routes.REROLL_SCORES(character_revision), style=ButtonStyle.primary
                )
            ),
        ]
    if remaining_count := draft.count_remaining_uses(Ruling.SWAPS):
        components += [
            f"You have **{format_count(remaining_count, 'swap')}**.",
            _build_swap_select(character),
        ]
    if draft.swaps:
        swaps_text = "; ".join(
            " and ".join(map(escape_markdown, pair)) for pair in draft.swaps[-5:]
        )
        components += [
            format_subtext(f"Swapped {swaps_text}."),
            build_button_rows(build_button("Undo swap", routes.UNDO_SWAP(character_revision))),
        ]
    if draft.d6_awaits_roll:
        components += [
            "You have **a d6 of re-rolls**: it shows how many dice you may roll again.",
            build_button_rows(
                build_button(
                    "Roll d6", routes.ROLL_D6(character_revision), style=ButtonStyle.primary
                )
            ),
        ]
    if remaining_count := draft.count_remaining_uses(Ruling.D6):
        count_text = format_count(remaining_count, "re-roll")
        components += [
            f"You have **{count_text}**. The new number stands, even if lower.",
            _build_die_select(character),
        ]
    return components


def _build_swap_select(character: Character) -> Component:
    stat_scores = get_scores(character.draft).assigned
    options = [
        build_option(f"{name} {format_number(stat_scores[name])}", name, stat.hint)
        for name, stat in character.system.file.stats.items()
    ]
    return build_select(
        "Swap two scores",
        options,
        routes.SWAP_SCORES(get_character_revision(character)),
        min_values=2,
        max_values=2,
    )


def _build_die_select(character: Character) -> Component:
    formulas = require_method(character.draft).get_formulas(character.system.score_constraints)
    score_rolls = get_scores(character.draft).rolls
    options = []
    for index, score_roll in sorted(enumerate(score_rolls), key=lambda entry: entry[1].total):
        distribution, total = compute_total_distribution((formulas[index],)), score_roll.total
        better_text = format_percentage(distribution.get_probability_above(total))
        worse_text = format_percentage(distribution.get_probability_below(total))
        odds_text = f"{better_text} better, {worse_text} worse"
        options.append(build_option(f"The {total} (die {index + 1})", index, odds_text))
    return build_select(
        "Re-roll a die", options, routes.REROLL_DIE(get_character_revision(character))
    )
