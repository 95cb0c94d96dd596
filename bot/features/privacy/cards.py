"""Cards for /privacy."""

from discord import ButtonStyle

from bot.application.zip_archives import ArchivePart
from bot.features.privacy import routes
from bot.features.privacy.service.erasure import ErasureNotice
from bot.ui.components import (
    AccentColor,
    Card,
    File,
    build_button,
    build_button_rows,
    build_card,
    build_file_component,
    format_subtext,
)
from bot.ui.text import escape_markdown, format_markdown, format_mention, format_mentions
from bot.ui.widgets.confirmation import build_confirmation_card
from rules.common.text import format_count
from rules.privacy.anonymization import describe_erased_characters

_ERASURE_CONSEQUENCES = """\
- Your characters, drafts, notes and personal table go for good.
- Your rolls stay in the log, without your name.
- If you lose a rolled or played character, or are a named GM, a public notice names you.
- You stop being a named GM.
-# Your request cards are cleared. Other messages that are already in Discord stay there."""


def build_overview_card() -> Card:
    return build_card(
        "### Your data",
        "I keep your Discord id and display name, your characters, your rolls, and a log of what"
        " you changed. I can't read your messages.",
        format_subtext(
            "Both buttons cover every server where you have used me, and your personal table."
        ),
        build_button_rows(
            build_button("Download my data", routes.DOWNLOAD_DATA()),
            build_button("Erase my data", routes.REQUEST_ERASURE(), style=ButtonStyle.danger),
        ),
    )


def build_erasure_confirmation_card() -> Card:
    return build_confirmation_card(
        "Erase your data in every server?", _ERASURE_CONSEQUENCES, "Erase", routes.CONFIRM_ERASURE()
    )


def build_download_card(part: ArchivePart) -> Card:
    is_single_part = part.number == 1 and part.is_last
    file = File("my-data.zip" if is_single_part else f"my-data-{part.number}.zip", part.data)
    title = "### Your data" if is_single_part else f"### Your data, part {part.number}"
    import_hint = "For a sheet that you can import again, use `/character export`."
    return build_card(
        title,
        build_file_component(file),
        format_subtext(import_hint if part.is_last else "More parts follow."),
        files=[file],
    )


def build_erasure_result_card(undelivered_notices: list[ErasureNotice]) -> Card:
    if not undelivered_notices:
        return build_card("Your data is erased.", accent=AccentColor.SUCCESS)
    table_count_text = format_count(len(undelivered_notices), "table")
    locations_text = " and ".join(map(_format_retry_location, undelivered_notices))
    return build_card(
        "### Almost erased",
        f"I couldn't tell the GMs of {table_count_text} that a"
        " character went. Until I can, I keep your id and its dice there, and nothing else.",
        f"To finish, run `/privacy` {locations_text}.",
        accent=AccentColor.PENDING,
    )


def _format_retry_location(notice: ErasureNotice) -> str:
    if notice.channel_ids:
        return f"in <#{notice.channel_ids[-1]}>"
    return format_markdown(t"in a channel of {notice.table.settings.name}")


def build_notice_card(notice: ErasureNotice) -> Card:
    """Build the card that tells a table's GMs that a user erased their data."""
    settings = notice.table.settings
    gm_mentions = format_mentions(settings.gm_users, settings.gm_roles)
    lines = [f"{format_mention(notice.job.subject_id)} erased their data."]
    if notice.retained_characters:
        adjective = describe_erased_characters(notice.retained_characters)
        subject_text = (
            f"A {adjective} character"
            if len(notice.retained_characters) == 1
            else f"{adjective.capitalize()} characters"
        )
        sheets_text = "Newly rolled sheets" if adjective == "rolled" else "New sheets"
        lines.append(f"{subject_text} went with it, so they can now make a new one.")
        lines.append(f"{sheets_text} need approval until a GM acknowledges this in `/party`.")
    if notice.job.was_gm:
        fallback_text = (
            "" if gm_mentions else " Anyone with Manage Server is, until another is named."
        )
        lines.append(f"They are no longer a named GM.{fallback_text}")
    footer = format_subtext(
        " · ".join(filter(None, [escape_markdown(settings.name), " ".join(gm_mentions)]))
    )
    return build_card(
        *lines,
        footer,
        accent=AccentColor.PENDING,
        pings=settings.gm_users,
        role_pings=settings.gm_roles,
    )
