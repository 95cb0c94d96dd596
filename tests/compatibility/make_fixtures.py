"""Record a release's fixtures: `python -m tests.compatibility.make_fixtures VERSION`.

Run it on the release commit, after adding any new card state to `CARD_STATE_TYPES`.
The fixtures of a released version never change.
"""

import asyncio
import copy
import json
import sys
import tempfile
from contextlib import closing
from copy import replace
from dataclasses import fields, is_dataclass
from enum import Enum
from itertools import count
from pathlib import Path
from sqlite3 import connect

from rules.character.model import Character
from rules.formats.character_file import serialize_character
from rules.game_system.loader import load_bundled_systems
from rules.rolls.model import RollMetadata
from rules.table.model import Event, Settings
from storage import schema
from storage.batch import JobScope
from storage.codecs import ROLL_CODEC
from storage.queries import card_states, events
from tests.compatibility import observations, releases
from tests.compatibility.releases import FIXTURE_DIRECTORY, connect_sqlite
from tests.compatibility.samples import METHOD_VALUES, create_sample, create_sheets
from tests.support.campaign import play_campaign
from tests.support.catalogue import CATALOGUE, create_scenario
from tests.support.catalogue.admin_entries import open_settings, set_up_house_method
from tests.support.catalogue.character_entries import set_up_unrolled_draft
from tests.support.catalogue.entries import ComponentEntry
from tests.support.catalogue.scenario import GM, OWNER
from tests.support.environment import open_environment
from tests.support.sql import dump_database
from tests.support.tables import export_table

# Modals whose fields depend on a route argument or a system that the catalogue does not use.
MODAL_VARIANTS = [
    ComponentEntry("draft.form", OWNER, set_up_unrolled_draft),
    *(
        ComponentEntry(
            "table.amount",
            GM,
            open_settings,
            derived_from=("table.amount", f"table.amount:{{0}}:{value}"),
        )
        for value in ("reroll_under", "characters", "starting_level")
    ),
    *(
        ComponentEntry(
            "table.add-method",
            GM,
            set_up_house_method,
            derived_from=("table.game", f"table.add-method:{{0}}:{value}"),
        )
        for value in ("array", "point-buy", "manual")
    ),
]


def write_text(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8", newline="\n")


def format_json(value, depth):
    """Format `value` with one item per line, down to `depth` levels."""
    if not depth or not isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, list):
        return "[\n" + ",\n".join(format_json(item, depth - 1) for item in value) + "\n]"
    lines = (f"{json.dumps(key)}: {format_json(item, depth - 1)}" for key, item in value.items())
    return "{\n" + ",\n".join(lines) + "\n}"


def write_json(path, value, depth=1):
    write_text(path, format_json(value, depth) + "\n")


def create_argument_text(cls, counter, variant):
    if is_dataclass(cls):
        return ":".join(create_argument_text(f.type, counter, variant) for f in fields(cls))
    if issubclass(cls, Enum):
        return list(cls)[variant % len(cls)].value
    return {bool: str(1 - variant % 2), int: str(next(counter)), str: f"text{next(counter)}"}[cls]


def record_routes(bot):
    """Return a custom_id for each route, and for each value of its bool and enum arguments."""
    routes = {}
    for (name, is_modal), route in sorted(bot.dispatcher.router.routes.items()):
        for variant in range(10):
            counter = count(11)
            texts = [create_argument_text(cls, counter, variant) for cls in route.argument_types]
            custom_id = ":".join([name, *texts])
            arguments = observations.decode_arguments(bot, custom_id, is_modal)
            routes[custom_id, is_modal] = {
                "custom_id": custom_id,
                "is_modal": is_modal,
                "arguments": list(map(observations.describe_argument, arguments)),
            }
    return list(routes.values())


async def store_samples(environment):
    """Add rows with a non-default value in every stored field to the world's default table."""
    rolls = [ROLL_CODEC.from_row(row) for row in dump_database(environment.database_url)["rolls"]]
    roll = next(roll for roll in rolls if roll.visibility == "blind")
    caption = replace(create_sample(RollMetadata), notation=roll.metadata.notation)

    async def write_samples(tx):
        [table] = tx.tables
        system, owner = load_bundled_systems()["fifth"], {"table_id": table.id}
        tx.save_system(table.id, system)
        settings = replace(create_sample(Settings), gm_users=(environment.gm.id,))
        event_count = table.event_count + 1
        tx.save_table(replace(table, settings=settings, upload=system, event_count=event_count))
        events.add_event(tx, replace(create_sample(Event), number=event_count, **owner))
        for variant in range(len(METHOD_VALUES) + 2):
            tx.save_character(replace(create_sample(Character, variant), **owner))
        for cls in observations.CARD_STATE_TYPES.values():
            expiry = {"owner_id": environment.alice.id, "expires_at": roll.created_at}
            card_states.save_state(tx, table.id, create_sample(cls), **expiry)
        row = ROLL_CODEC.to_row(replace(roll, metadata=caption))
        tx.defer_statement(schema.rolls.update().filter_by(number=roll.number, **owner).values(row))
        tx.save_row(schema.servers, {"id": create_sample(int), "removed_at": create_sample(int)})

    await environment.bot.app.store.run_write_job(JobScope(environment.id), write_samples)


async def record_databases(directory):
    async with open_environment() as world:
        write_json(directory / "commands.json", observations.describe_commands(world.bot))
        write_json(directory / "routes.json", record_routes(world.bot))
        await play_campaign(world)
        write_text(
            directory / "campaign.sql", "\n".join(releases.dump_database(world.database_url)) + "\n"
        )
        await store_samples(world)
        sql = "\n".join(releases.dump_database(world.database_url)) + "\n"
        write_text(directory / "all-fields.sql", sql)
        files = {path: data.decode() for path, data in (await export_table(world.gm)).items()}
        [log] = (text for path, text in files.items() if path.startswith("rolls"))
        write_text(directory / "rolls.jsonl", log)
        archive = {"guild_id": world.id, "gm_id": world.gm.id, "files": files}
        write_json(directory / "archive.json", archive, depth=2)


async def record_interactions(directory, temporary_directory):
    """Record every component and modal in the catalogue, with the database that it acts on."""
    async with open_environment() as world:
        stage, statements, interactions, payloads = await create_scenario(world), {}, [], []

        def record_payload(event, payload):
            if event == "INTERACTION_CREATE":
                payloads.append(copy.deepcopy(payload))

        world.simcord_env.backend.subscribers.append(record_payload)
        with connect_sqlite(world.database_url) as live, closing(connect(":memory:")) as initial:
            live.backup(initial)
            for entry in [
                item for item in CATALOGUE if isinstance(item, ComponentEntry)
            ] + MODAL_VARIANTS:
                initial.backup(live)
                for card in world.public_cards:
                    world.delete_card(card)
                action = await entry.prepare_action(stage, await entry.setup(stage))
                database = [statements.setdefault(sql, len(statements)) for sql in live.iterdump()]
                member = stage.members[entry.allowed_roles[0]]
                await action(member)
                payload = {key: payloads[-1][key] for key in ("type", "data")}
                interactions.append(payload | {"user_id": member.id, "database": database})
        recording = {
            "guild_id": world.id,
            "channel_id": world.channel.id,
            "members": [
                {"id": member.id, "name": member.name, "manage_guild": member is stage.admin}
                for member in stage.members.values()
            ],
            "interactions": interactions,
            "statements": list(statements),
        }
    async with open_environment() as world:
        id_map = observations.create_id_map(world, recording)
        for index, interaction in enumerate(interactions):
            interaction["outcome"], _ = await observations.replay_interaction(
                world, recording, interaction, id_map, temporary_directory / f"{index}.db"
            )
    write_json(directory / "interactions.json", recording, depth=2)


def record_systems(directory):
    for system_id, system in load_bundled_systems().items():
        write_text(directory / "systems" / f"{system_id}.toml", system.source)
        files = [serialize_character(system, sheet) for sheet in create_sheets(system)]
        sheets = [
            {
                "file": json.loads(file) | {"system": None},
                "computed": observations.compute_sheet(file),
            }
            for file in files
        ]
        write_json(directory / "systems" / f"{system_id}.json", sheets)


def main():
    directory = FIXTURE_DIRECTORY / sys.argv[1]
    directory.mkdir(parents=True)
    record_systems(directory)
    asyncio.run(record_databases(directory))
    with tempfile.TemporaryDirectory() as temporary_directory:
        asyncio.run(record_interactions(directory, Path(temporary_directory)))


if __name__ == "__main__":
    main()
