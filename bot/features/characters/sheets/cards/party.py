"""The /party card, which summarizes the table's characters and drafts."""

from bot.features.characters.sheets import routes
from bot.features.characters.sheets.service.party import PartyViewModel
from bot.features.characters.sheets.state import ErasedCharacterCount
from bot.ui.components import (
    Card,
    CardItem,
    Component,
    build_button,
    build_button_rows,
    build_card,
    build_option,
    build_page_buttons,
    build_select,
    format_subtext,
)
from bot.ui.text import escape_markdown, format_markdown, format_mention, truncate_text
from bot.ui.widgets.inline_lists import join_with_dots
from rules.character.model import Character, CharacterStatus
from rules.common.text import format_count

_MAX_RESOURCES = 6
_MAX_SUMMARY_LENGTH = 150


def _build_erasure_warning(erased_count: ErasedCharacterCount | None) -> list[CardItem]:
    if erased_count is None:
        return []
    count_text = format_count(erased_count.count, "character")
    sheets_text = "New sheets" if erased_count.includes_unrolled else "Newly rolled sheets"
    timestamp = f"<t:{erased_count.last_at}:f>"
    custom_id = routes.ACKNOWLEDGE_ERASURES(erased_count.id, erased_count.count)
    warning = (
        f"⚠️ Players erased {count_text} here with `/privacy`, most recently {timestamp}."
        f" {sheets_text} need your approval until you acknowledge it."
    )
    return [warning, build_button_rows(build_button("Acknowledge", custom_id))]


def build_party_card(party: PartyViewModel, notice: str = "") -> Card:
    living_characters = [
        character for character in party.members if character.status is CharacterStatus.LIVING
    ]
    drafts = [character for character in party.members if character.status is CharacterStatus.DRAFT]
    page_label = f"Page {party.page + 1} of {party.page_count}" if party.page_count > 1 else ""
    sheet_options = [
        build_option(character.name, character.id, character.player_name)
        for character in living_characters
    ]
    return build_card(
        escape_markdown(notice),
        "## The party",
        *_build_erasure_warning(party.erased_count),
        *map(_format_member, living_characters),
        *map(_format_draft_status, drafts),
        "" if party.members else "Nobody has a character yet. Use `/roll-stats` to make one.",
        format_subtext(
            join_with_dots(
                page_label, f"{party.retired_count} retired" if party.retired_count else ""
            )
        ),
        build_select("Open a sheet", sheet_options, routes.SHOW_MEMBER_SHEET())
        if sheet_options
        else None,
        _build_discard_select(drafts) if drafts and party.viewer_is_gm else None,
        build_button_rows(
            *build_page_buttons(party.page, party.page_count, routes.SHOW_PARTY_PAGE)
        ),
    )


def _format_member(character: Character) -> str:
    evaluator, system = character.evaluator, character.system
    level_text = f"level {character.sheet.level}" if system.file.levels else ""
    resources = evaluator.list_displayed_resources()
    resource_texts = [str(resource) for resource in resources if not resource.group][
        :_MAX_RESOURCES
    ]
    request_text = "waiting for the GM" if character.open_request else ""
    summary = join_with_dots(
        system.name,
        level_text,
        *resource_texts,
        "" if character.active else "not active",
        request_text,
    )
    heading = join_with_dots(
        format_markdown(t"**{character.name}**"), format_mention(character.player_id)
    )
    summary_markdown = truncate_text(escape_markdown(summary), _MAX_SUMMARY_LENGTH)
    return f"{heading}\n{format_subtext(summary_markdown)}"


def _format_draft_status(draft: Character) -> str:
    activity = "waiting for the GM" if draft.open_request else "making a character"
    return f"{format_mention(draft.player_id)} is {activity}"


def _build_discard_select(drafts: list[Character]) -> Component:
    options = [build_option(draft.player_name, draft.id) for draft in drafts]
    return build_select("Discard an abandoned draft", options, routes.PROMPT_DRAFT_DISCARD())
