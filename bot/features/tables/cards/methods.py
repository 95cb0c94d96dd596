"""The settings page for the table's game and its score generation methods."""

from discord import ButtonStyle

from bot.features.characters.creation.cards.draft_start import format_method_lines
from bot.features.tables import routes
from bot.features.tables.service.table_settings import SettingsViewModel
from bot.features.tables.state import MethodType
from bot.ui.components import (
    Card,
    CardItem,
    build_button,
    build_button_rows,
    build_card,
    build_option,
    build_select,
    build_separator,
    format_subtext,
)
from bot.ui.text import escape_markdown
from rules.game_system.system import GameSystem
from rules.table.house_methods import MAX_EXTRA_METHODS

METHOD_TYPE_LABELS = {
    MethodType.DICE: "Dice",
    MethodType.ARRAY: "Array",
    MethodType.POINT_BUY: "Point buy",
    MethodType.MANUAL: "Typed by hand",
}


def build_methods_card(view: SettingsViewModel) -> Card:
    table = view.table
    system = table.fixed_game
    game_options = [
        build_option(
            "Players choose",
            routes.ANY_GAME_VALUE,
            "Any game, by any of its methods",
            selected=not system,
        ),
        *(
            build_option(game.name, game.id, game.file.summary, selected=game == system)
            for game in table.available_systems.values()
        ),
    ]
    return build_card(
        escape_markdown(view.notice),
        "## Game and methods",
        format_subtext("For new characters. Sheets and drafts stay as they are."),
        build_select("Game", game_options, routes.SET_GAME(view.table_revision)),
        *(
            _build_methods_section(view, system)
            if system
            else ["Choose a game to limit or add to its methods."]
        ),
        build_separator(),
        build_button_rows(
            build_button(
                "Back to settings", routes.SHOW_SETTINGS(table.id), style=ButtonStyle.primary
            )
        ),
    )


def _build_methods_section(view: SettingsViewModel, system: GameSystem) -> list[CardItem]:
    table = view.table
    allowed_methods = table.get_allowed_methods(system)
    extra_methods = table.get_extra_methods(system)
    options = [
        build_option(method.name, key, method.format_description(), selected=key in allowed_methods)
        for key, method in table.get_all_methods(system).items()
    ]
    removal_options = [
        build_option(method.name, key, method.format_description())
        for key, method in extra_methods.items()
    ]
    is_at_limit = len(extra_methods) >= MAX_EXTRA_METHODS
    add_buttons = (
        build_button(label, routes.ADD_METHOD(table.id, method_type), disabled=is_at_limit)
        for method_type, label in METHOD_TYPE_LABELS.items()
    )
    return [
        "### Allowed methods",
        *format_method_lines(system, allowed_methods.values(), method_count=len(allowed_methods)),
        build_select(
            "Allowed methods",
            options,
            routes.SET_ALLOWED_METHODS(view.table_revision),
            max_values=len(options),
        ),
        "### Add a method",
        format_subtext(f"A table adds at most {MAX_EXTRA_METHODS}. Remove one first.")
        if is_at_limit
        else "",
        build_button_rows(*add_buttons, buttons_per_row=2),
        build_select("Remove a method", removal_options, routes.REMOVE_METHOD(view.table_revision))
        if extra_methods
        else None,
    ]
