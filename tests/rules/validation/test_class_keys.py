"""A mistake in the keys for classes is reported with its line and its fix."""

import pytest

from rules.common.errors import UserError
from rules.validation.validator import parse_system_file

BASE_SOURCE = """format = 2
id = "small"
name = "Small"
stats.Body = {}
methods.roll = { kind = "roll", name = "Roll", dice = "3d6" }
levels.max = 5
resources.HP = { formula = "10" }
"""
OPTIONS = "details.Path.options = { Knight = {}, Mage = {} }\n"
MESSAGE_BY_ADDITION = {
    "details.Path = { multiclass = true, options.Knight = {} }": "two or more options",
    OPTIONS + "details.Path.other_option = {}": "other = true",
    'details.Path.options.Knight.multiclass_requires = "Body > 3"': "multiclass = true",
    OPTIONS + 'details.Path.multiclass = true\nvalues."Mage level" = {}': "meaning of its own",
    'details.Path.options.Knight.replaces.Gaurd = "3"\nvalues.Guard = {}': "Guard",
    'values.Guard.show_when = "Body"': "one comparison",
    'rests.Nap.spend.Dice = { HP = "1d6" }': "Dice",
    'rests.Nap.recover_shared.Dice = "2"': "Dice",
    'items.Mail.disadvantage = ["Bodi"]': "Body",
}


@pytest.mark.parametrize(("addition", "message"), MESSAGE_BY_ADDITION.items())
def test_error_names_line_and_fix(addition, message):
    with pytest.raises(UserError, match=rf"Line \d+.*: .*{message}"):
        parse_system_file((BASE_SOURCE + addition).encode())
