"""Recognize English that was meant to change a roll, and translate it into notation."""

import re
from collections.abc import Callable, Iterator

from rules.dice.syntax_hints import MISSPELLED_ADVANTAGE
from rules.dice.tokens import (
    ADVANTAGE,
    DIE,
    OPERATOR,
    WORD_CHARACTER,
    WORD_END,
    compile_pattern,
)

type Translations = Iterator[tuple[str, str]]
"""Notation for each likely meaning of a phrase, with a description of that meaning."""

_NUMBERS = {"one": "1", "two": "2", "three": "3", "four": "4"}
_NUMBER = rf"(?:\d+|{'|'.join(_NUMBERS)})"
_EXTREME = "(?:high(?:est|er)?|best|top|low(?:est|er)?|worst|bottom)"
_DICE_TERM_PATTERN = compile_pattern(rf"(?<!{WORD_CHARACTER}){DIE}{OPERATOR}*+")
_DICE_COUNT_PATTERN = compile_pattern(r"(?<![a-z)\d])(\d*)(?=d[\d%])")


def _convert_to_digits(number: str) -> str:
    return _NUMBERS.get(number.lower(), number)


def _append_operator(expr_text: str, operator: str, purpose: str) -> Translations:
    """Yield `expr_text` with `operator` on its dice, unless it has several terms of dice."""
    if len(_DICE_TERM_PATTERN.findall(expr_text)) == 1:
        yield _DICE_TERM_PATTERN.sub(lambda term: term[0] + operator, expr_text), purpose


def _translate_keep(expr_text: str, match: re.Match[str]) -> Translations:
    verb, count_before, extreme, count_after = match.groups("")
    is_drop = verb.lower().startswith("d")
    is_high = extreme.lower().startswith(("h", "be", "t")) if extreme else not is_drop
    count = _convert_to_digits(count_before or count_after or "1")
    operator = ("d" if is_drop else "k") + ("h" if is_high else "l") + count
    purpose = f"to {'drop' if is_drop else 'keep'} the {'highest' if is_high else 'lowest'}"
    return _append_operator(expr_text, operator, purpose)


def _translate_reroll(expr_text: str, match: re.Match[str]) -> Translations:
    faces = sorted(
        {int(_convert_to_digits(face)) for face in re.findall(_NUMBER, match[1].lower())}
    )
    if len(faces) == 1 or faces == [1, 2]:
        condition = "<=2" if faces[1:] else str(faces[0])
        yield from _append_operator(expr_text, f"ro{condition}", "to re-roll once")
        yield from _append_operator(expr_text, f"rr{condition}", "to re-roll until it stops")


def _translate_critical(expr_text: str, _match: re.Match[str]) -> Translations:
    if all(re.fullmatch(DIE, term) for term in _DICE_TERM_PATTERN.findall(expr_text.lower())):
        doubled_text = _DICE_COUNT_PATTERN.sub(lambda count: str(2 * int(count[1] or 1)), expr_text)
        yield doubled_text, "to double the dice"
    yield f"({expr_text})*2", "to double the total"


def _translate_advantage(expr_text: str, match: re.Match[str]) -> Translations:
    if "dis" in match[0].lower() or match[0].lower().startswith("di"):
        yield f"{expr_text} dis", "for disadvantage"
    else:
        yield f"{expr_text} adv", "for advantage"


def _translate_templates(
    *templates: tuple[str, str],
) -> Callable[[str, re.Match[str]], Translations]:
    """Return a translator that formats `templates` with the expression and the match's groups."""
    return lambda expr_text, match: (
        (template.format(expr_text, *map(_convert_to_digits, match.groups())), purpose)
        for template, purpose in templates
    )


_TRANSLATORS: dict[str, Callable[[str, re.Match[str]], Translations]] = {
    rf"(drop|discard|keep|take)(?:p?ing|s)? +(?:the +)?(?={_NUMBER}|{_EXTREME})"
    rf"(?:({_NUMBER}) *)?({_EXTREME})?(?: +({_NUMBER}))?": _translate_keep,
    rf"re-?roll(?:ing|s)? +({_NUMBER}'?s?(?: +(?:and|or) +{_NUMBER}'?s?)?)": _translate_reroll,
    r"explod(?:es?|ing)(?: +dice)?": lambda expr_text, _: _append_operator(
        expr_text, "!", "to explode"
    ),
    r"crit(?:s|ical)?(?: +hit)?|doubled?": _translate_critical,
    r"half(?![- ](?:elf|elven|orc|giant|plate))|halved?|resist(?:ed|ant)": _translate_templates(
        ("({0})/2", "to halve it")
    ),
    "twice": _translate_templates(("2#{0}", "to roll it twice"), ("({0})*2", "to double it")),
    "tripled?": _translate_templates(("({0})*3", "to triple it")),
    "vulnerable": _translate_templates(("({0})*2", "to double it")),
    "maximi[sz]ed?|max(?:imum)? +(?:damage|dmg|roll)|max(?= *$)|average": _translate_templates(),
    rf"({_NUMBER}) +times": _translate_templates(("{1}#{0}", "to repeat it")),
    rf"times +({_NUMBER})": _translate_templates(("({0})*{1}", "to multiply it")),
    rf"(?:plus +|\+ *)({WORD_CHARACTER}+)": _translate_templates(("{0}+{1}", "to add it")),
    rf"(?:minus +|- *(?=\d|{DIE}))({WORD_CHARACTER}+)": _translate_templates(
        ("{0}-{1}", "to subtract it")
    ),
    "plus|minus": _translate_templates(),
    r"(?:(?:vs\.?|versus|against|dc|ac|tn|target|difficulty|under|over|beat)[ :=]*){1,2}"
    r"(\d+)(?= *$)": _translate_templates(
        ("({0}) >= {1}", "to reach it"), ("({0}) <= {1}", "to roll under it")
    ),
    r"(?:elven|triple|super|double) +(?:accuracy|adv(?:antage)?)|adv[23]": lambda expr_text, _: (
        iter([(re.sub(r"(?i)\b1?d20\b", "3d20kh1", expr_text, count=1), "for the best of three")])
        if re.search(r"(?i)\b1?d20\b", expr_text)
        else iter(())
    ),
    rf"(?:with +)?(?:{ADVANTAGE}|{MISSPELLED_ADVANTAGE})": _translate_advantage,
}
_PHRASES = [
    (compile_pattern(rf"(?<!{WORD_CHARACTER})(?:{source}){WORD_END}"), translate)
    for source, translate in _TRANSLATORS.items()
]


def find_phrase(label: str, expr_text: str) -> tuple[re.Match[str], Translations] | None:
    """Return the first phrase in `label` with a rules meaning, and `expr_text` with it applied."""
    matches = [
        (match, translate) for pattern, translate in _PHRASES if (match := pattern.search(label))
    ]
    if not matches:
        return None
    match, translate = min(matches, key=lambda pair: (pair[0].start(), -pair[0].end()))
    return match, translate(expr_text, match)
