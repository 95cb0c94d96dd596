"""Invariants on what a player can change without a GM, and on Undo."""

from copy import replace

from rules.character.model import CharacterStatus
from rules.game_system.methods.base import InputMode
from tests.support.cards import walk_components

ERASE_ROUTE = "privacy.erase"


class DiceNeedRuling:
    """A player gets new score dice only by using a grant, or for a character within the limit."""

    def __init__(self):
        self._rolled_characters = {}

    def check_step(self, step):
        for before, after in step.character_changes:
            if after is None or after.is_erased:
                if step.is_gm or step.name == ERASE_ROUTE:
                    self._rolled_characters.pop(before.id, None)
            elif after.was_rolled or after.id in self._rolled_characters:
                self._rolled_characters[after.id] = after
        if step.is_gm or not step.has_new_roll:
            return
        for before, after in step.character_changes:
            if not (after and after.draft.has_rolled):
                continue
            if not (before and before.draft.has_rolled):
                self._check_first_roll(step, after)
            elif before.draft.last_roll != after.draft.last_roll:
                assert before.draft.grants != after.draft.grants, "New dice used no grant"

    def _check_first_roll(self, step, character):
        limit = step.after.tables[step.table_id].house_rules.characters
        others = [
            other
            for other in self._rolled_characters.values()
            if (other.table_id, other.player_id) == (character.table_id, character.player_id)
            and other.id != character.id
            and (other.restart is None or other.status is CharacterStatus.LIVING)
        ]
        # A GM may have lowered the limit, or transferred a character, since the draft began.
        if character.id not in step.before.characters or any(other.restart for other in others):
            assert len(others) < limit, f"New dice while {len(others)} rolled characters stand"


class ErasureNeedsRuling:
    """A player who erased a rolled or damaged character posts the next only once a GM knows."""

    def __init__(self):
        self._pending_keys = set()

    def check_step(self, step):
        if step.is_gm and step.name in ("party.acknowledge", "table.delete") and step.has_changes:
            self._pending_keys = {key for key in self._pending_keys if key[0] != step.table_id}
        for before, after in step.character_changes:
            if step.name == ERASE_ROUTE and before and before.player_id == step.member.id:
                if before.was_rolled:
                    self._pending_keys.add((before.table_id, before.player_id, True))
                elif before.posted_sheet and _is_damaged(before):
                    self._pending_keys |= {
                        (before.table_id, before.player_id, was_rolled)
                        for was_rolled in (False, True)
                    }
            elif not step.is_gm and _is_posting(before, after):
                key = (after.table_id, after.player_id, after.was_rolled)
                assert key not in self._pending_keys, "Erasure replaced a character without a GM"


class NumbersNeedRuling:
    """No typed number reaches a posted sheet, or leaves it, by a player's action alone."""

    def check_step(self, step):
        if step.is_gm:
            return
        for before, after in step.sheet_changes:
            for field in ("scores", "level", "adjusted", "adjustment_formulas", "ranks"):
                old, new = getattr(before.sheet, field), getattr(after.sheet, field)
                assert old == new, f"A player changed {field} from {old} to {new}"
            assert before.sheet.profile.bonuses == after.sheet.profile.bonuses
        for before, after in step.character_changes:
            if _is_posting(before, after):
                draft = after.draft
                is_manual = draft.method and draft.method.input_mode is InputMode.MANUAL
                assert not draft.imported_sheet, "A player posted an imported sheet"
                assert draft.approved_by is not None or not (is_manual or draft.profile.bonuses)
                approved_values = set(draft.approved_values)
                typed_values = set(map(str, draft.profile.bonuses))
                assert typed_values <= approved_values, f"Not approved: {typed_values}"
                assert is_manual or typed_values == approved_values, "An approved value was dropped"


class MaximumOnlyCaps:
    """Apart from a level and an Undo, a change of maximum neither damages nor heals."""

    def check_step(self, step):
        for before, after in step.sheet_changes:
            if step.is_undo or before.sheet.level != after.sheet.level:
                continue
            for name in before.system.file.resources.keys() & after.system.file.resources.keys():
                old, new = (character.evaluator.get_maximum(name) for character in (before, after))
                if old and new and old != new:
                    expected = min(before.evaluator.get_current_value(name), new)
                    actual = after.evaluator.get_current_value(name)
                    assert actual == expected, f"{name} is {actual}/{new}, expected {expected}"


class UndoRestores:
    """Undo restores the sheets, is open to the actor and GMs only, and yields no new dice."""

    def __init__(self):
        self._steps_by_custom_id = {}
        self._rolled_results = {}

    def check_step(self, step):
        for card in step.changed_cards:
            for component in walk_components(card.payload["components"]):
                if component.get("label") == "Undo":
                    self._steps_by_custom_id.setdefault(component["custom_id"], step)
        self._check_rolled_results(step)
        if not step.is_undo:
            return
        assert not step.has_new_roll, "Undo rolled dice"
        original = self._steps_by_custom_id[step.component["custom_id"]]
        if step.sheet_changes and not step.is_gm:
            assert step.member.id == original.member.id, "A player undid another member's change"
            assert not original.has_new_roll, "A player undid a roll"
        is_latest_change = original.after.rows == step.before.rows
        is_authorized = step.is_gm or (step.member is original.member and not original.has_new_roll)
        if is_latest_change and is_authorized:
            for before, _ in original.sheet_changes:
                actual = _describe_sheet(step.after.characters[before.id])
                assert actual == _describe_sheet(before), f"Undo did not restore {before.name}"

    def _check_rolled_results(self, step):
        for before, after in step.sheet_changes if step.has_new_roll else ():
            for term_key, value in after.sheet.fixed.items():
                if before.sheet.fixed.get(term_key) != value and not step.is_gm:
                    key = (after.id, after.system.digest, term_key)
                    assert self._rolled_results.setdefault(key, value) == value, term_key


def _is_posting(before, after):
    return bool(after and after.posted_sheet and not (before and before.posted_sheet))


def _is_damaged(character):
    evaluator = character.evaluator
    return "HP" in evaluator.resources and (
        evaluator.get_current_value("HP") < evaluator.get_maximum("HP")
    )


def _describe_sheet(character):
    """Return the sheet without the rolled results and bookkeeping that Undo must keep."""
    sheet, empty = character.sheet, frozendict()
    current_values = character.evaluator.current_values
    return replace(sheet, fixed=empty, overrides=empty, override_count=0, current=current_values)
