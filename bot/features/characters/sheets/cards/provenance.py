"""The provenance line, which describes how a sheet was created."""

from collections import Counter
from collections.abc import Callable

from bot.ui.text import escape_markdown, format_mention
from bot.ui.widgets.inline_lists import join_with_dots
from rules.character.draft import describe_import
from rules.character.grant import GRANT_NOUNS, Grant
from rules.character.model import Character
from rules.common.text import format_count
from rules.game_system.ruling import Ruling


def format_provenance(
    character: Character,
    format_user: Callable[[int], str] = format_mention,
    escape: Callable[[str], str] = escape_markdown,
) -> str:
    """Return the ordinal, method, attempt count, grants and approver of `character` as one line.

    `format_user` renders a GM's user id, and `escape` is applied to the method name.
    """

    def format_grantor(gm_id: int | None) -> str:
        if gm_id is None:
            return "the house rules"
        return format_user(gm_id) + " (their own GM)" * (gm_id == character.player_id)

    draft = character.draft
    method_text = (
        describe_import(draft.import_source)
        if draft.imported_sheet or not draft.method
        else escape(draft.method.name)
    )
    attempts_text = format_count(len(draft.attempts) + 1, "attempt") if draft.has_rolled else ""
    grant_texts = [
        f"{description} from {format_grantor(gm_id)}"
        for description, gm_id in _summarize_grants(draft.grants)
    ]
    approval_text = (
        "" if draft.approved_by is None else f"approved by {format_grantor(draft.approved_by)}"
    )
    return join_with_dots(
        f"Character {character.ordinal}",
        method_text,
        attempts_text,
        *grant_texts,
        approval_text,
        "handed over by a GM" * character.was_transferred,
        "imported with its table" * character.is_from_archive,
    )


def _summarize_grants(grants: tuple[Grant, ...]) -> list[tuple[str, int | None]]:
    use_counts: Counter[tuple[Ruling, int | None]] = Counter()
    for grant in grants:
        use_counts[grant.kind, grant.gm_id] += grant.use_count
    return [
        (_describe_grant(ruling, use_count), gm_id)
        for (ruling, gm_id), use_count in use_counts.items()
    ]


def _describe_grant(ruling: Ruling, use_count: int) -> str:
    if ruling is Ruling.D6:
        return f"a d6 of re-rolls ({use_count} used)"
    return (
        format_count(use_count, GRANT_NOUNS[ruling])
        if use_count
        else f"an unused {GRANT_NOUNS[ruling]}"
    )
