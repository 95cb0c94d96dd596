"""Invariants on the bot's responses: their count, their claims and their buttons."""

import re
from collections import Counter

from bot.ui.components import AccentColor
from rules.character.model import CharacterStatus
from tests.support.cards import BUTTON, Card

_OBSOLETE_CONTROL_PATTERN = re.compile(
    r"no longer (at|in play|waiting|applies)|any more|out of date|did nothing|too old"
    r"|already (undone|over|made|revealed|allowed)|was withdrawn|has changed"
)
_UNCHANGED_CLAIM_PATTERN = re.compile(r"did nothing|Nothing was changed|nothing was moved")
_ROLL_NUMBER_PATTERN = re.compile(r"\bRoll (\d+) ·")


class AnsweredOnce:
    """Each interaction gets one initial response. The simulator fails on any logged error."""

    def check_step(self, step):
        paths = Counter(r.path for r in step.requests if r.path.startswith("/interactions/"))
        assert len(paths) == 1, f"Responded to {len(paths)} interactions"
        if not step.has_fault:
            assert paths.total() == 1, f"Sent {paths.total()} initial responses"
            assert step.response is not None, "The interaction got no answer"


class ClaimsAreTrue:
    """A refusal changes nothing, "saved" means saved, and each cited roll is in the log."""

    def check_step(self, step):
        response = step.response
        if isinstance(response, Card) and response in step.changed_cards and not step.has_fault:
            is_refusal = (
                response.is_ephemeral
                and response.payload["components"][0].get("accent_color") == AccentColor.DANGER
                and not response.button_labels
            )
            if is_refusal or _UNCHANGED_CLAIM_PATTERN.search(response.text):
                assert not step.has_changes, "A refused interaction changed the campaign"
        for card in step.changed_cards:
            if "That is saved" in card:
                assert step.has_changes, "Nothing was saved"
            for number in _ROLL_NUMBER_PATTERN.findall(card.text):
                assert any(row["number"] == int(number) for row in step.after.rows["rolls"])


class ButtonsWork:
    """A control on a public card works, and so does one on a private card that is up to date.

    The bot cannot edit an old private card. It updates a public one when that is next used, if
    Discord failed the edit or if its character or table is gone.
    """

    def __init__(self):
        self._display_numbers = {}
        self._last_change_number = 0
        self._last_untracked_change_number = 0

    def check_step(self, step):
        if step.component and not step.has_fault and _is_refused_as_obsolete(step):
            self._check_obsolete_control(step)
        for card in step.changed_cards:
            # A Fix prompt is appended to the card as it was.
            number = 0 if "Fix" in card.button_labels else step.number
            self._display_numbers[card.id] = number, card.payload
        if step.has_changes:
            self._last_change_number = step.number
        is_removal = any(
            after is None or after.status in (CharacterStatus.DELETED, CharacterStatus.RETIRED)
            for _, after in step.character_changes
        )
        if step.has_fault or is_removal or (step.name == "table.delete" and step.has_changes):
            self._last_untracked_change_number = step.number

    def _check_obsolete_control(self, step):
        card = step.source_card
        number, payload = self._display_numbers.get(card.id, (0, None))
        if payload is not card.payload:
            return
        if card.is_ephemeral:
            assert number < self._last_change_number, f"Obsolete control on\n{card!r}"
            return
        assert number <= self._last_untracked_change_number, f"Obsolete control on\n{card!r}"
        if step.component["type"] == BUTTON and not payload["attachments"]:
            assert card in step.changed_cards, f"Obsolete button remains on\n{card!r}"


def _is_refused_as_obsolete(step):
    old_lines = set(step.source_card.text.splitlines())
    return any(
        _OBSOLETE_CONTROL_PATTERN.search(line)
        for reply in step.changed_cards
        if reply.is_ephemeral
        for line in set(reply.text.splitlines()[:2]) - old_lines
    )
