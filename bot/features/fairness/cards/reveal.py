"""Cards that confirm and publish the reveal of a period's seed."""

from bot.features.fairness import routes
from bot.features.fairness.service.reveal import RevealViewModel
from bot.ui.components import (
    AccentColor,
    Card,
    build_button,
    build_button_rows,
    build_card,
    build_separator,
    format_subtext,
)
from bot.ui.widgets.confirmation import build_confirmation_card
from rules.common.text import format_count
from rules.rolls.hash_chain import Disclosure, Period


def build_reveal_confirmation_card(view: RevealViewModel) -> Card:
    period = view.period
    consequence = (
        f"Everyone can then work out the dice of period {period.number}'s private and blind rolls,"
        " foes' hit points included. This cannot be undone."
    )
    custom_id = routes.CONFIRM_REVEAL(view.table_id, period.number)
    return build_confirmation_card("Publish the secret seed?", consequence, "Publish", custom_id)


def build_reveal_card(view: RevealViewModel) -> Card:
    period = view.period
    is_revealed = period.disclosure >= Disclosure.SEED
    secret_seed = period.secret_seed if period.disclosure is Disclosure.SECRET_SEED else None
    export_button = build_button(
        "Export these rolls", routes.EXPORT_LOG(view.table_id, period.number)
    )
    can_publish = view.has_secret_rolls and period.disclosure < period.max_disclosure
    secret_note = (
        "Private and blind rolls stay secret."
        if is_revealed
        else "This period has one seed for public and hidden rolls, so it stays secret."
    ) + f" A GM can prove them with `/dice reveal period:{period.number} secret:True`."
    instructions = (
        "Export the rolls, run `statwright verify` on the file, and compare its output with this."
    )
    return build_card(
        f"## Period {period.number} {'revealed' if is_revealed else 'ended'}",
        _format_roll_range(period),
        f"**Fingerprint**, shown as “seed” on each roll\n`{period.fingerprint}`",
        f"**Seed**\n`{period.seed.hex()}`" if is_revealed else None,
        f"**Secret seed**\n`{secret_seed.hex()}`" if secret_seed else None,
        f"**Digest**\n`{period.digest}`",
        secret_note if can_publish else None,
        format_subtext(instructions) if period.roll_count else None,
        build_button_rows(export_button) if period.roll_count else None,
        build_separator(),
        f"Rolls from {period.next_roll_number} on use a new seed, with the fingerprint"
        f" `{view.next_fingerprint}`.",
        accent=AccentColor.SUCCESS,
    )


def _format_roll_range(period: Period) -> str:
    if not period.roll_count:
        return "It had no rolls."
    range_prefix = f"numbers {period.first_roll} to" if period.roll_count > 1 else "number"
    return f"{format_count(period.roll_count, 'roll')}, {range_prefix} {period.roll_numbers[-1]}."
