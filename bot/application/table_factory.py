"""Create tables and their dice seeds."""

import secrets

from bot.application.caller import Caller
from rules.rolls.hash_chain import Period
from rules.table.model import HouseRules, Settings, Table

_PERSONAL_TABLE_NAME = "Personal table"
_PERSONAL_CHARACTER_LIMIT = 25


def generate_seed() -> bytes:
    return secrets.token_bytes(32)


def build_table(table_id: int, scope_id: int, settings: Settings) -> Table:
    return Table(table_id, scope_id, Period.from_secret_seed(1, generate_seed()), settings)


def build_default_table(caller: Caller) -> Table:
    settings = Settings()
    if caller.is_personal:
        house_rules = HouseRules(characters=_PERSONAL_CHARACTER_LIMIT)
        settings = Settings(_PERSONAL_TABLE_NAME, gm_users=(caller.user_id,), house=house_rules)
    return build_table(caller.scope_id, caller.scope_id, settings)
