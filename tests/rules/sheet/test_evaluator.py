"""Name lookup and evaluation order in `SheetEvaluator`."""

import pytest

from rules.sheet.calculator import UnknownValueError
from tests.support.sheets import build_eightfold, build_small_character, resolve_sheet


@pytest.mark.parametrize("name", ["Luck", "Luck mod"])
def test_unknown_name_raises_error_that_names_it(name):
    with pytest.raises(UnknownValueError, match="no number called “Luck”") as exception_info:
        build_eightfold().get_value(name)
    assert exception_info.value.name == "Luck"


def test_pending_term_uses_result_of_earlier_term_at_same_level():
    evaluator = build_small_character('resources = { HP.start = "1d6", MP.start = "1d4 + HP" }')
    assert resolve_sheet(evaluator, 5, 2).get_value("MP") == 7
