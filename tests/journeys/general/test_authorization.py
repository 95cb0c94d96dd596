"""Run every command and component as every role, and from another table and guild."""

import json
import sqlite3
from contextlib import closing
from io import BytesIO
from itertools import groupby
from operator import attrgetter
from zipfile import ZipFile, is_zipfile

import pytest

from bot.ui.components import AccentColor
from storage import schema
from tests.support.cards import Card
from tests.support.catalogue import CATALOGUE, ENTRIES_BY_AREA, create_scenario
from tests.support.catalogue.entries import AutocompleteEntry
from tests.support.catalogue.scenario import ADMIN, GM, OWNER, SECRET_MARKER
from tests.support.tables import set_gms


class DatabaseSnapshotter:
    """Snapshots and restores the database.

    It holds all of the bot's state, so restoring it undoes an action.
    """

    def __init__(self, environment, database):
        self._environment = environment
        self._database = database

    def take_snapshot(self):
        snapshot = sqlite3.connect(":memory:")
        self._database.backup(snapshot)
        return snapshot

    def restore_snapshot(self, snapshot):
        snapshot.backup(self._database)

    def clear_channel(self):
        for card in self._environment.public_cards:
            self._environment.delete_card(card)

    def get_table_state(self):
        """Return the table's rows, except rejected submissions, and its channel's messages."""
        environment, rows = self._environment, []
        for table in schema.metadata.sorted_tables:
            id_column = "id" if table is schema.tables else "table_id"
            if id_column in table.c:
                condition = "AND kind != 'form'" * (table is schema.card_states)
                rows += self._database.execute(
                    f"SELECT * FROM {table.name} WHERE {id_column} = {environment.id} {condition}"
                )
        return rows, [card.payload for card in environment.public_cards]


@pytest.fixture
def database_url(sqlite_url):
    """Use SQLite, because snapshots need its backup API."""
    return sqlite_url


@pytest.fixture
def snapshotter(environment):
    with closing(sqlite3.connect(environment.database_url.removeprefix("sqlite:///"))) as database:
        database.execute("PRAGMA synchronous = OFF")
        yield DatabaseSnapshotter(environment, database)


async def prepare_entries(scenario, snapshotter, entries):
    """Yield each entry with its action and a function that restores the state after its setup."""
    with closing(snapshotter.take_snapshot()) as initial_snapshot:
        for set_up_table, entry_group in groupby(entries, attrgetter("setup")):
            snapshotter.restore_snapshot(initial_snapshot)
            snapshotter.clear_channel()
            card = await set_up_table(scenario)
            card = card and card.take_snapshot()
            with closing(snapshotter.take_snapshot()) as prepared_snapshot:
                for entry in entry_group:
                    snapshotter.restore_snapshot(prepared_snapshot)
                    yield (
                        entry,
                        await entry.prepare_action(scenario, card),
                        lambda snapshot=prepared_snapshot: snapshotter.restore_snapshot(snapshot),
                    )


def is_rejected(entry, response):
    if isinstance(entry, AutocompleteEntry):
        return not any(entry.expected_text in choice for choice in response)
    if not (isinstance(response, Card) and response.is_ephemeral):
        return False
    has_error_accent = response.payload["components"][0].get("accent_color") == AccentColor.DANGER
    return has_error_accent and "Cancel" not in response.button_labels


def is_stale(response):
    return isinstance(response, Card) and ("out of date" in response or "did nothing" in response)


def iter_delivered_files(member, response):
    """Yield each file attached to `response` or its follow-ups, and any ZIP members."""
    for card in [response, *member.followups] if isinstance(response, Card) else ():
        for data in card.files.values():
            yield data
            if is_zipfile(BytesIO(data)):
                with ZipFile(BytesIO(data)) as archive:
                    yield from map(archive.read, archive.namelist())


def test_catalogue_covers_every_command_autocomplete_component_and_modal(environment):
    commands = [
        command
        for command in environment.bot.tree.walk_commands()
        if hasattr(command, "parameters")
    ]
    expected_keys = {f"/{command.qualified_name}" for command in commands}
    expected_keys |= {
        f"/{command.qualified_name} {option.display_name}:"
        for command in commands
        for option in command.parameters
        if option.autocomplete
    }
    routes = environment.bot.dispatcher.router.routes
    expected_keys |= {action + " form" * is_modal for action, is_modal in routes}

    assert {entry.key for entry in CATALOGUE} == expected_keys


@pytest.mark.parametrize("area", ENTRIES_BY_AREA)
async def test_each_role_can_perform_only_permitted_actions(environment, snapshotter, area):
    scenario, failures = await create_scenario(environment), []
    async for entry, action, restore_state in prepare_entries(
        scenario, snapshotter, ENTRIES_BY_AREA[area]
    ):
        for role, member in scenario.members.items():
            state_before = snapshotter.get_table_state()
            response = await action(member)
            if role in entry.allowed_roles:
                if is_rejected(entry, response) or is_stale(response):
                    failures.append(f"{entry} fails for the {role}:\n{response!r}")
                restore_state()
            elif not is_rejected(entry, response) or snapshotter.get_table_state() != state_before:
                failures.append(f"{entry} is open to the {role}:\n{response!r}")
                restore_state()
    assert not failures, "\n\n".join(failures)


@pytest.mark.parametrize("area", ENTRIES_BY_AREA)
async def test_table_is_inaccessible_from_another_table_or_guild(environment, snapshotter, area):
    """Authorized members act from another table or guild, where they are also GMs."""
    scenario, failures = await create_scenario(environment), []
    other_channel, other_guild = environment.add_channel("side"), environment.add_server()
    authorized_members = {role: scenario.members[role] for role in OWNER + GM + ADMIN}
    await scenario.admin.copy_for_channel(other_channel).run_command("/table create")
    await set_gms(scenario.admin.copy_for_channel(other_channel), *authorized_members.values())
    for member in authorized_members.values():
        other_guild.assign_role(
            member.copy_for_channel(other_guild.channel), other_guild.manager_role
        )

    async for entry, action, restore_state in prepare_entries(
        scenario, snapshotter, ENTRIES_BY_AREA[area]
    ):
        role = entry.allowed_roles[0]
        for origin, channel in {"table": other_channel, "server": other_guild.channel}.items():
            if entry.allows_cross_table:
                continue
            state_before, request_count = (
                snapshotter.get_table_state(),
                len(environment.simcord_env.http_requests),
            )
            member = authorized_members[role].copy_for_channel(channel)
            response = await action(member)
            bodies = [
                json.dumps(request.json).encode()
                for request in environment.simcord_env.http_requests[request_count:]
            ]
            if (
                (action.references_object and not is_rejected(entry, response))
                or any(
                    SECRET_MARKER.encode() in payload
                    for payload in [*bodies, *iter_delivered_files(member, response)]
                )
                or snapshotter.get_table_state() != state_before
            ):
                failures.append(
                    f"{entry} is open to the {role} from another {origin}:\n{response!r}"
                )
            restore_state()
    assert not failures, "\n\n".join(failures)
