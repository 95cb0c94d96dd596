"""Released commands, posted components and open modals keep working."""

import pytest

from bot.features.characters.requests.service.rulings import RequestRevision
from bot.features.characters.service import CharacterRevision
from bot.features.fairness.state import RollLogQuery
from bot.features.progression.state import AllocationRevision
from bot.features.tables.state import PageCursor, TableDeletionTarget, TableRevision
from rules.combat.initiative import TurnPosition
from tests.compatibility.observations import (
    create_id_map,
    decode_arguments,
    describe_argument,
    describe_commands,
    replay_interaction,
)
from tests.compatibility.releases import find_lost_values, for_each_release, read_json


@pytest.fixture
def database_url(sqlite_url):
    """Only an SQLite database can be replaced while the bot runs."""
    return sqlite_url


@for_each_release
def test_every_custom_id_decodes_to_the_same_arguments(release, environment):
    for route in read_json(release / "routes.json"):
        arguments = decode_arguments(environment.bot, route["custom_id"], route["is_modal"])
        assert list(map(describe_argument, arguments)) == route["arguments"], route["custom_id"]


def test_dataclass_arguments_keep_their_field_order(environment):
    """`routes.json` holds no field names, so it cannot detect two int fields changing order."""
    expected = {
        "ask:1:2": CharacterRevision(id=1, revision=2),
        "table.gms:1:2": TableRevision(id=1, revision=2),
        "request.change:1:2:3": RequestRevision(character_id=1, id=2, revision=3),
        "points.clear:1:2:3": AllocationRevision(character_id=1, revision=2, point_type_index=3),
        "dice.log:1:2:3:4:0": RollLogQuery(table_id=1, player_id=2, character_id=3),
        "table.delete:1:abc": TableDeletionTarget(table_id=1, fingerprint="abc"),
        "fight.next:1:2:3": TurnPosition(round=2, combatant_id=3),
        "history.page:1:2:1": PageCursor(event_number=2, newer=True),
    }
    for custom_id, argument in expected.items():
        assert argument in decode_arguments(environment.bot, custom_id, False), custom_id


@for_each_release
def test_every_command_accepts_its_released_options(release, environment):
    commands = describe_commands(environment.bot)
    for path, released_options in read_json(release / "commands.json").items():
        assert path in commands
        options = commands[path]
        assert released_options.keys() <= options.keys(), path
        for name, option in options.items():
            if released := released_options.get(name):
                assert_option_compatible(released, option, f"/{path} {name}")
            else:
                assert not option["required"], f"/{path} has a new required option {name}"


def assert_option_compatible(released, option, label):
    assert option["type"] == released["type"], label
    assert released["required"] or not option["required"], label
    if option["choices"]:
        assert released["choices"], label
        assert set(released["choices"]) <= set(option["choices"]), label
    for limit in option.keys() & {"min_value", "min_length"}:
        assert option[limit] <= released.get(limit, float("-inf")), label
    for limit in option.keys() & {"max_value", "max_length"}:
        assert option[limit] >= released.get(limit, float("inf")), label


@for_each_release
@pytest.mark.parametrize("shard", range(4))
async def test_recorded_interactions_have_the_same_outcome(release, shard, environment, tmp_path):
    """Each one writes to the same SQL tables, and opens a modal with the same field ids."""
    recording = read_json(release / "interactions.json")
    id_map, failures = create_id_map(environment, recording), []
    # The outcomes must not depend on the age of the fixture.
    await environment.advance_time(days=400)
    for index, interaction in enumerate(recording["interactions"][shard::4]):
        outcome, response = await replay_interaction(
            environment, recording, interaction, id_map, tmp_path / f"{index}.db"
        )
        if lost := find_lost_values(interaction["outcome"], outcome):
            failures.append(f"{interaction['data']['custom_id']} lost {lost}:\n{response!r}")
    assert not failures, "\n\n".join(failures)
