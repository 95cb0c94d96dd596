"""Cards for a group check. The public card is updated as players respond."""

from copy import replace

from discord import ButtonStyle

from bot.features.checks import routes
from bot.features.checks.service import CharacterResponse, GroupCheckViewModel
from bot.ui.components import (
    AccentColor,
    Card,
    CardItem,
    build_button,
    build_button_rows,
    build_card,
    build_message_card,
    build_separator,
    format_subtext,
)
from bot.ui.text import format_mention, get_utf16_length
from bot.ui.widgets import dice_text
from bot.ui.widgets.inline_lists import join_with_dots
from bot.ui.widgets.lists import MAX_LIST_ENTRIES, escape_and_truncate, format_entries
from bot.ui.widgets.roll_summary import format_check_target
from rules.character.model import Character
from rules.checks.group_checks import GroupCheck
from rules.checks.resolution import format_check_title
from rules.common.text import format_number
from rules.rolls.model import Visibility
from rules.rolls.replay import replay_roll

_MIN_BREAKDOWN_LENGTH = 12
_MAX_SEED_LABELS = 3


def build_group_check_card(view: GroupCheckViewModel, *, ping: bool = True) -> Card:
    group_check, pending_characters = view.group_check, view.pending_characters
    is_open = not group_check.closed
    style = ButtonStyle.primary if pending_characters else ButtonStyle.secondary
    open_accent = AccentColor.PENDING if pending_characters else AccentColor.SUCCESS
    return build_card(
        *_build_body(view, include_secrets=not group_check.secret),
        build_button_rows(
            build_button("Roll", routes.ROLL_GROUP_CHECK(group_check.id), style=style)
            if is_open
            else None,
            build_button("View", routes.VIEW_SECRET_RESULTS(group_check.id))
            if group_check.secret
            else None,
            build_button("Reveal", routes.REVEAL_DIFFICULTY(group_check.id))
            if group_check.secret
            else None,
            build_button(
                "Close" if is_open else "Reopen", routes.SET_CLOSED(group_check.id, is_open)
            ),
        ),
        accent=open_accent if is_open else AccentColor.MUTED,
        pings=[character.player_id for character in pending_characters[:MAX_LIST_ENTRIES]] * ping,
    )


def build_gm_card(view: GroupCheckViewModel) -> Card:
    """Build the GM's card. It shows a secret difficulty, so it must be ephemeral."""
    return build_card(
        *_build_body(view, include_secrets=True),
        format_subtext("Only GMs see this."),
        build_button_rows(build_button("Refresh", routes.VIEW_SECRET_RESULTS(view.group_check.id))),
    )


def build_post_prompt_card(group_check: GroupCheck) -> Card:
    post_button = build_button(
        "Ask the party", routes.POST_GROUP_CHECK(group_check.id), style=ButtonStyle.primary
    )
    return build_message_card(
        "I can't send messages here unprompted. Press this to post the call.", post_button
    )


def _build_heading(group_check: GroupCheck, *, include_secrets: bool) -> list[CardItem]:
    check, difficulty_text = group_check.check, ""
    if check.difficulty is not None:
        difficulty = format_number(check.difficulty) if include_secrets else "secret"
        difficulty_text = f"Difficulty **{difficulty}**"
    advantage_text = f"With {check.advantage_mode}" if check.advantage_mode else ""
    return [
        t"## {format_check_title(check.name)}",
        join_with_dots(difficulty_text, advantage_text, "Closed" * group_check.closed),
    ]


def _build_body(view: GroupCheckViewModel, *, include_secrets: bool) -> list[CardItem]:
    def format_entry(participant: CharacterResponse | Character, max_length: int) -> str:
        if isinstance(participant, CharacterResponse):
            return _format_response(
                view.group_check, participant, max_length, include_secrets=include_secrets
            )
        return _format_missing_response(view.group_check, participant, max_length)

    pass_flags = (response.response.result.passed for response in view.responses if include_secrets)
    decided_flags = [passed for passed in pass_flags if passed is not None]
    participants: list[CharacterResponse | Character] = [
        *view.responses,
        *view.remaining_characters,
    ]
    count_text = (
        f"{len(view.responses)} of {len(view.responses) + len(view.pending_characters)} rolled"
    )
    fingerprints = [response.roll.fingerprint for response in view.responses]
    if view.group_check.secret and not fingerprints:
        # A blind roll cannot use the fixed seed, so even a table's first needs a prior fingerprint.
        fingerprints = [view.fingerprint]
    seed_labels = dict.fromkeys(f"Seed {fingerprint}" for fingerprint in fingerprints)
    return [
        *_build_heading(view.group_check, include_secrets=include_secrets),
        build_separator(),
        *format_entries(participants, format_entry),
        format_subtext(
            join_with_dots(count_text, f"{sum(decided_flags)} passed" if decided_flags else "")
        ),
        format_subtext(join_with_dots(*list(seed_labels)[-_MAX_SEED_LABELS:])),
    ]


def _format_response(
    group_check: GroupCheck,
    character_response: CharacterResponse,
    max_length: int,
    *,
    include_secrets: bool,
) -> str:
    roll, check_result = character_response.roll, character_response.response.result
    name = escape_and_truncate(character_response.character.name or "Someone", max_length // 3)
    if not include_secrets and roll.visibility is not Visibility.PUBLIC:
        return f"{name}: rolled blind"
    result = replay_roll(roll).results[0][0]
    result = (
        check_result.apply_to_result(result) if include_secrets else result._replace(passed=None)
    )
    headline = f"{name}: {dice_text.format_outcome(result)}"
    if check_result.outcome and include_secrets:  # An outcome can depend on the difficulty.
        max_outcome_length = max_length - get_utf16_length(headline) - len(" · ")
        headline += f" · {escape_and_truncate(check_result.outcome, max_outcome_length)}"
    # The difficulty in the heading does not explain a roll-under check or a failing tie.
    matches_heading = (
        check_result.target == group_check.check.difficulty
        and roll.metadata.pass_condition == "at least"
    )
    target_text = (
        format_check_target(replace(roll.metadata, check_result=check_result))
        if include_secrets and not matches_heading
        else ""
    )
    # The title ends with the names of any conditions that changed the roll, in parentheses.
    title_suffix = roll.metadata.title.removeprefix(format_check_title(group_check.check.name))
    effects_text = (
        escape_and_truncate(title_suffix.lstrip(", "), max_length // 3)
        if title_suffix.endswith(")")
        else ""
    )
    suffix = " · " + join_with_dots(effects_text, target_text, f"roll {roll.number}")
    remaining_length = max_length - get_utf16_length(headline + suffix) - len("\n-# ")
    if remaining_length < _MIN_BREAKDOWN_LENGTH:
        return headline
    breakdown = dice_text.format_breakdown(result, max_length=remaining_length)
    return f"{headline}\n{format_subtext(breakdown + suffix)}"


def _format_missing_response(group_check: GroupCheck, character: Character, max_length: int) -> str:
    if group_check.resolve_check(character.evaluator) is None:
        status_text = "has no such check"
    elif group_check.closed:
        status_text = "didn't roll"
    else:
        status_text = f"waiting for {format_mention(character.player_id)}"
    name = escape_and_truncate(character.name, max_length - len(status_text) - len(": "))
    return f"{name}: {status_text}"
