"""Build the lists on a sheet's actions and items pages."""

from collections.abc import Callable, Iterator

from rules.game_system.entry_schema import format_quantity, format_weight
from rules.sheet import inventory, spells
from rules.sheet.action_index import index_actions
from rules.sheet.action_text import describe_action
from rules.sheet.equipment import list_equipped_names
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.features import build_feature_listing, list_features
from rules.sheet.printout import Listing, ListingGroup, ListingRow, SheetPage


def build_listings(evaluator: SheetEvaluator, page: SheetPage | None = None) -> list[Listing]:
    """Return the non-empty listings of `page`, or of every page in order."""
    return [
        build_listing(evaluator)
        for listing_page, build_listing in _iter_listing_builders(evaluator)
        if page in (None, listing_page)
    ]


def collect_listing_pages(evaluator: SheetEvaluator) -> set[SheetPage]:
    """Return the pages that have a listing, which costs far less than building them."""
    return {page for page, _ in _iter_listing_builders(evaluator)}


def _iter_listing_builders(
    evaluator: SheetEvaluator,
) -> Iterator[tuple[SheetPage, Callable[[SheetEvaluator], Listing]]]:
    if not all(action.is_spell for action in index_actions(evaluator).values()):
        yield SheetPage.ACTIONS, _build_action_listing
    if evaluator.sheet.spells:
        yield SheetPage.ACTIONS, _build_spell_listing
    if evaluator.sheet.items:
        yield SheetPage.ITEMS, _build_item_listing
    if list_features(evaluator):
        yield SheetPage.STORY, build_feature_listing


def _build_action_listing(evaluator: SheetEvaluator) -> Listing:
    rows = tuple(
        ListingRow(action.name, describe_action(action))
        for action in index_actions(evaluator).values()
        if not action.is_spell
    )
    return Listing("Actions", "", (ListingGroup("", rows),))


def _build_spell_listing(evaluator: SheetEvaluator) -> Listing:
    actions = index_actions(evaluator).values()
    summaries = {action.name: describe_action(action) for action in actions if action.is_spell}
    rows_by_level: dict[int | None, list[ListingRow]] = {}
    for name, is_prepared in sorted(evaluator.sheet.spells.items()):
        spell = spells.get_spell(evaluator.system, name)
        note = ", ".join(filter(None, ("prepared" * is_prepared, spell.hint, summaries.get(name))))
        rows_by_level.setdefault(spell.level, []).append(ListingRow(name, note, is_prepared))
    unlevelled_heading = "Other" if len(rows_by_level) > 1 else ""
    groups = (
        ListingGroup(
            unlevelled_heading if level is None else f"Level {level}", tuple(rows_by_level[level])
        )
        for level in sorted(rows_by_level, key=lambda level: (level is None, level))
    )
    summary = spells.format_prepared_count(evaluator)
    return Listing("Spells", summary, tuple(groups))


def _build_item_listing(evaluator: SheetEvaluator) -> Listing:
    system, equipped_names = evaluator.system, set(list_equipped_names(evaluator.sheet))
    rows_by_heading: dict[str, list[ListingRow]] = {"Equipped": [], "Carried": []}
    for name, quantity in inventory.get_carried_items(evaluator.sheet).items():
        item, is_equipped = system.items.find_entry(name), name in equipped_names
        weight = inventory.get_item_weight(system, name) * quantity
        weight_text = f"{format_weight(weight)} {system.file.inventory.unit}".rstrip()
        note = ", ".join(filter(None, (item.hint if item else "", weight_text if weight else "")))
        rows_by_heading["Equipped" if is_equipped else "Carried"].append(
            ListingRow(format_quantity(name, quantity), note, is_equipped)
        )
    groups = (
        ListingGroup(heading if equipped_names else "", tuple(rows))
        for heading, rows in rows_by_heading.items()
        if rows
    )
    load = inventory.compute_load(evaluator)
    return Listing("Items", str(load) if load else "", tuple(groups))
