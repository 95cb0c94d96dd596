"""Regular expressions for the language's tokens, matched after `normalize_symbols`."""

import re

FUNCTION_NAMES = ("floor", "ceil", "min", "max", "abs")

# Non-ASCII characters count as letters here, because `\w` excludes the vowel marks of many scripts.
# `is_usable_name` decides which of them a name can contain.
# The classes are negated, because `re` compiles a range by iterating over its code points.
LETTER = r"[^\x00-@\[-`{-\x7f≤≥]"
WORD_CHARACTER = r"[^\x00-&(-/:-@\[-`{-\x7f≤≥]"
WORD_END = f"(?!{WORD_CHARACTER})"

RELATION = "(?:[<>]=?|==?|[≤≥])"
CONDITION = rf"(?:{RELATION}?\d+)"
ADVANTAGE = f"(?:adv|advantage|dis|disadv|disadvantage){WORD_END}"
DIE = r"\d*d(?:\d+|%|f)"
# Without a count, the letters must not be the prefix of a word.
KEEP = r"(?:[kd][hl]?|p[hl])(?:\d+|(?![a-z])|(?=[a-z]{1,2}[<>=\d]))"
SHORT_OPERATOR = rf"(?>{KEEP}|![!o]?{CONDITION}?|(?:r[or]|[tf]){CONDITION}|(?:ir|m[ia])\d+|ie\d*)"
"""The operators whose spellings are reserved, so that no name can match one."""
OPERATOR = rf"(?>{SHORT_OPERATOR}|(?:min|max)\d+|cs{CONDITION})"
OPERATOR_WORD = f"{OPERATOR}++{WORD_END}"
COMMENT = f"!(?! *(?:{OPERATOR_WORD}|{ADVANTAGE})|o{WORD_END}|o{CONDITION}) *(?={LETTER})"
"""Dice Maiden's comment marker, which follows a space."""

_RELATION_ALIASES = {"≤": "<=", "≥": ">=", "==": "="}
_HOMOGLYPHS = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)},  # Full-width ASCII.
    **dict.fromkeys(map(ord, "−‐‑‒–—―﹣➖⁃˗"), ord("-")),
    **dict.fromkeys(map(ord, "×✕✖⋅∗"), ord("*")),
    **dict.fromkeys(map(ord, "÷∕➗"), ord("/")),
    **dict.fromkeys(map(ord, "’‘ʼ"), ord("'")),
    **{code: ord(" ") for code in range(0x3001) if chr(code).isspace()},
    ord("➕"): ord("+"),
}


def compile_pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.ASCII | re.IGNORECASE)


def normalize_symbols(text: str) -> str:
    """Replace homoglyphs and whitespace in `text` with ASCII, preserving every index."""
    return text if text.isascii() and text.isprintable() else text.translate(_HOMOGLYPHS)


def normalize_relation(symbol: str) -> str:
    return _RELATION_ALIASES.get(symbol, symbol)
