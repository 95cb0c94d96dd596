"""The running code's behavior as JSON: `make_fixtures` records it and the tests compare it."""

import json
from dataclasses import astuple, is_dataclass
from enum import Enum

from bot.application.rejected_submissions import RejectedSubmission
from bot.features.characters.sheets.state import ErasedCharacterCount
from bot.features.fairness.state import PendingReveal
from bot.features.participants.state import Fight
from bot.features.progression.state import LevelUp, PointAllocation
from bot.features.resources.state import Rest, TrackedChange
from bot.features.systems.state import PendingUpload
from bot.features.tables.state import PendingTable
from bot.ui.components import AccentColor
from rules.checks.group_checks import GroupCheck
from rules.formats.character_file import parse_character_file
from rules.game_system.loader import load_system
from rules.sheet.evaluator import SheetEvaluator
from tests.compatibility.releases import dump_database, replace_database, replace_ids
from tests.support.cards import Modal, walk_components

CARD_STATE_TYPES = {
    "call": GroupCheck,
    "erased": ErasedCharacterCount,
    "fight": Fight,
    "form": RejectedSubmission,
    "level-up": LevelUp,
    "new-table": PendingTable,
    "points": PointAllocation,
    "rest": Rest,
    "reveal": PendingReveal,
    "track": TrackedChange,
    "upload": PendingUpload,
}


def decode_arguments(bot, custom_id, is_modal):
    _, arguments = bot.dispatcher.router.resolve_handler(custom_id, is_modal=is_modal)
    return arguments


def describe_argument(argument):
    """Return "type:value", or a list of those in field order for a dataclass."""
    if is_dataclass(argument):
        return [describe_argument(value) for value in astuple(argument)]
    if isinstance(argument, Enum):
        return f"enum:{argument.value}"
    return f"{type(argument).__name__}:{argument}"


def describe_commands(bot):
    """Map each command path, such as "gm call", to its options by name."""

    def iterate_commands(payload, prefix=""):
        path, options = prefix + payload["name"], payload.get("options", [])
        if any(option["type"] in {1, 2} for option in options):  # Subcommands and groups.
            for option in options:
                yield from iterate_commands(option, f"{path} ")
        else:
            yield path, {option["name"]: describe_option(option) for option in options}

    payloads = [command.to_dict(bot.tree) for command in bot.tree.get_commands()]
    return dict(sorted(item for payload in payloads for item in iterate_commands(payload)))


def describe_option(option):
    limits = ("min_value", "max_value", "min_length", "max_length")
    return {
        "type": option["type"],
        "required": option.get("required", False),
        "choices": [choice["value"] for choice in option.get("choices", [])],
    } | {limit: option[limit] for limit in limits if option.get(limit) is not None}


def compute_sheet(character_file):
    """Import the bytes of a character file and evaluate every number on its sheet."""
    source, sheet = parse_character_file(character_file)
    system = load_system(source)
    numbers = SheetEvaluator(system, sheet)
    names = [*system.file.stats, *numbers.traits, *numbers.visible_values, *numbers.resources]
    return {
        "values": {name: numbers.get_value(name) for name in names},
        "checks": {name: numbers.get_check_value(name) for name in system.file.stats},
        "resources": {name: numbers.get_current_value(name) for name in numbers.resources},
        "points": {name: numbers.get_remaining_points(name) for name in system.file.points},
    }


def create_id_map(environment, recording):
    """Add the members of `recording` to `world`, and map each recorded id to its current id."""
    return {
        recording["guild_id"]: environment.id,
        recording["channel_id"]: environment.channel.id,
    } | {
        member["id"]: environment.add_member(member["name"], can_manage=member["manage_guild"]).id
        for member in recording["members"]
    }


async def replay_interaction(environment, recording, interaction, id_map, temporary_path):
    """Send a recorded payload to the bot, on the database as it was before that interaction."""
    sql = "\n".join(recording["statements"][index] for index in interaction["database"])
    await replace_database(environment, replace_ids(sql, id_map), temporary_path)
    before = set(dump_database(environment.database_url))

    user_id, simulator = id_map[interaction["user_id"]], environment.simulator
    data = json.loads(replace_ids(json.dumps(interaction["data"]), id_map))
    message = simulator.create_empty_card(environment.channel.id, user_id)
    await simulator.send_interaction(
        user_id, interaction["type"], data, environment.channel.id, message
    )
    response = simulator.get_response(user_id, message)

    changed_rows = before ^ set(dump_database(environment.database_url))
    outcome = {"changed_tables": {row.split('"')[1]: True for row in sorted(changed_rows)}}
    if isinstance(response, Modal):
        fields = [
            part["component"] for part in response.payload["components"] if "component" in part
        ]
        outcome["modal_fields"] = {field["custom_id"]: field.get("value", "") for field in fields}
    else:
        colors = [
            part.get("accent_color") for part in walk_components(response.payload["components"])
        ]
        outcome["has_error_color"] = AccentColor.DANGER in colors
    return outcome, response
