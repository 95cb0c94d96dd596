"""The card and the two modals for entering a character from paper."""

from collections import Counter
from collections.abc import Iterable, Mapping

from discord import ButtonStyle

from bot.features.characters.creation import routes
from bot.features.characters.creation.cards.questions import build_question_field, build_select_page
from bot.features.characters.creation.service.paper_entry import EntryViewModel
from bot.ui.components import (
    Card,
    build_button,
    build_button_rows,
    build_card,
    build_page_buttons,
    build_separator,
)
from bot.ui.modals import Modal, build_text_field
from bot.ui.widgets.inline_lists import join_with_dots
from bot.ui.widgets.scores import format_stat_chips, format_two_columns
from rules.common.line_parsing import MAX_ENTRIES
from rules.common.text import format_list
from rules.creation import paper_entry
from rules.game_system.system import GameSystem
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.option_levels import get_option_levels
from rules.sheet.questions import QuestionLocation


def build_game_selection_card(views: Iterable[EntryViewModel]) -> Card:
    buttons = (
        build_button(
            view.system.name, routes.ENTER_BASICS(view.system.id), style=ButtonStyle.primary
        )
        for view in views
    )
    return build_card("## Enter a character", "Which game is it for?", build_button_rows(*buttons))


def build_basics_modal(view: EntryViewModel) -> Modal:
    system, paper = view.system, view.paper
    short_names = {stat: system.get_short_name(stat) for stat in system.file.stats}
    scores_text = ", ".join(f"{short_names[stat]} {score}" for stat, score in paper.scores.items())
    option_levels = get_option_levels(system, paper.profile, paper.level)
    level_field = build_text_field(
        "Level",
        _format_levels(option_levels) if len(option_levels) > 1 else str(paper.level),
        key=routes.LEVEL_KEY,
        description=_format_level_hint(system),
    )
    scores_field = build_text_field(
        "Scores",
        scores_text,
        key=routes.SCORES_KEY,
        multiline=True,
        description="As on your sheet, bonuses included. In this order, or each with its name.",
        placeholder=" ".join(short_names.values()),
    )
    return Modal(
        "Name and scores",
        [
            build_text_field("Name", paper.profile.name, key=routes.NAME_KEY),
            *([level_field] if system.file.levels else []),
            scores_field,
        ],
    )


def _format_levels(option_levels: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {level}" for name, level in option_levels.items())


def _format_level_hint(system: GameSystem) -> str:
    if not system.multiclass_label:
        return ""
    example = _format_levels(dict(zip(system.level_variables.values(), (3, 2), strict=False)))
    return f"A number. With more than one {system.multiclass_label.lower()}, write {example}."


def build_entry_card(view: EntryViewModel, page: int | None = None) -> Card:
    system, paper = view.system, view.paper
    questions = paper_entry.list_choice_questions(system, paper)
    selects, page, page_count = build_select_page(
        questions, [QuestionLocation.CARD], page, routes.SELECT_ENTRY_OPTIONS, system.id
    )
    missing_labels = [question.title.lower() for question in questions if question.is_missing]
    level_text = f"level {paper.level}" if system.file.levels else ""
    numbers_button = build_button(
        "Other numbers", routes.ENTER_NUMBERS(system.id), style=ButtonStyle.primary
    )
    return build_card(
        t"## {paper.profile.name}",
        t"-# {join_with_dots(system.name, level_text, 'from paper')}",
        format_two_columns(format_stat_chips(paper_entry.evaluate_rules(system, paper)).values()),
        build_separator(),
        selects,
        t"Choose your {format_list(missing_labels)}. Your scores stay as you typed them."
        if missing_labels
        else "Next, check the other numbers against your sheet.",
        build_button_rows(
            None if missing_labels else numbers_button,
            build_button("Name and scores", routes.ENTER_BASICS(system.id)),
            *build_page_buttons(page, page_count, routes.SHOW_ENTRY_PAGE),
        ),
    )


def build_numbers_modal(view: EntryViewModel) -> Modal:
    system, paper = view.system, view.paper
    evaluator = paper_entry.evaluate_rules(system, paper)
    rolled_names = paper_entry.list_rolled_names(system, paper)
    names = dict.fromkeys(
        (*evaluator.resources, *evaluator.visible_values, *rolled_names, *paper.values)
    )
    lines = {
        name: _format_number_line(view, evaluator, name, is_rolled=name in rolled_names)
        for name in names
    }
    number_lines = [line for name, line in lines.items() if name not in evaluator.traits]
    full_resources = [
        name for name in evaluator.resources if system.file.resources[name].starts_full
    ]
    resource_hint = "".join(f" If partly spent, write {name} 7/12." for name in full_resources[:1])
    fields = [
        build_text_field(
            "Numbers",
            "\n".join(number_lines[:MAX_ENTRIES]),
            key=routes.NUMBERS_KEY,
            required=False,
            multiline=True,
            description=f"Make these match your sheet.{resource_hint}",
        )
    ]
    if evaluator.traits:
        fields.append(
            build_text_field(
                "Skills and other traits",
                "\n".join(line for name, line in lines.items() if name in evaluator.traits),
                key=routes.TRAITS_KEY,
                required=False,
                multiline=True,
                description="The totals of those that you trained. The rest are worked out.",
                placeholder=f"{_get_example_trait(evaluator)} +5",
            )
        )
    fields += [
        build_question_field(question, system.score_constraints.stats[0])
        for question in paper_entry.list_text_questions(system, paper)
    ]
    return Modal("Other numbers", fields)


def _get_example_trait(evaluator: SheetEvaluator) -> str:
    """Return the first trait of the largest group, which is most likely a skill."""
    group_sizes = Counter(trait.group for trait in evaluator.traits.values())
    return max(evaluator.traits, key=lambda name: group_sizes[evaluator.traits[name].group])


def _format_number_line(
    view: EntryViewModel, evaluator: SheetEvaluator, name: str, *, is_rolled: bool
) -> str:
    """Return `name` with its entered or computed value, or without one if dice determine it."""
    paper = view.paper
    if is_rolled and name not in paper.values | paper.current_values:
        return f"{name} "
    rule = view.system.file.resources.get(name)
    if rule and not rule.starts_full and name not in paper.values:
        return f"{name} {paper.current_values.get(name, evaluator.get_current_value(name))}"
    current_text = f"{paper.current_values[name]}/" if name in paper.current_values else ""
    return f"{name} {current_text}{paper.values.get(name, evaluator.get_value(name))}"
