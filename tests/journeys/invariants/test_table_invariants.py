"""Random sessions on the real bot keep the product's principles after every interaction.

Members run any command and use any control on any card, so a new feature is covered as it is added.
SIMULATION_SEEDS (such as `7` or `10-40`) and SIMULATION_STEPS select other or longer runs.
"""

import os
import secrets
from random import Random

import pytest
from discord import ComponentType

from tests.support.simulation import authority_invariants, card_invariants, secrecy_invariants
from tests.support.simulation.inputs import InputGenerator
from tests.support.simulation.random_actions import RandomActions
from tests.support.simulation.session import CheckedSession
from tests.support.sql import execute_sql
from tests.support.tables import count_verified_rolls, export_table

_SEED_BOUNDS = [int(seed) for seed in os.environ.get("SIMULATION_SEEDS", "1-2").split("-")]
SEEDS = range(_SEED_BOUNDS[0], _SEED_BOUNDS[-1] + 1)
STEP_COUNT = int(os.environ.get("SIMULATION_STEPS", "500"))


@pytest.fixture
def database_url(sqlite_url):
    return sqlite_url


@pytest.fixture(params=SEEDS, ids="seed{}".format)
def random(request, monkeypatch):
    """Return the session's generator, and make the bot's dice seeds depend on the same seed."""
    monkeypatch.setattr(secrets, "token_bytes", Random(request.param).randbytes)
    return Random(request.param)


async def set_up_session(environment, random):
    """Create a table of three players with a GM-only channel, and a second table of one."""
    gm, main_channel = environment.gm, environment.channel
    gm_channel, side_channel = environment.add_channel("gm"), environment.add_channel("side")
    players = [environment.alice, environment.bob, environment.add_member("Carol")]
    outsider = environment.add_member("Dave").copy_for_channel(side_channel)
    player_role = environment.add_role("Players")
    for player in players:
        environment.assign_role(player, player_role)
    await gm.copy_for_channel(side_channel).run_command("/table create")
    [(side_id,)] = execute_sql(
        environment.database_url, f"SELECT id FROM tables WHERE id <> {environment.id}"
    )
    player_ids = {player.id for player in players}
    invariants = [
        card_invariants.AnsweredOnce(),
        card_invariants.ClaimsAreTrue(),
        card_invariants.ButtonsWork(),
        authority_invariants.DiceNeedRuling(),
        authority_invariants.ErasureNeedsRuling(),
        authority_invariants.NumbersNeedRuling(),
        authority_invariants.MaximumOnlyCaps(),
        authority_invariants.UndoRestores(),
        secrecy_invariants.SecretsStaySecret(
            {environment.id: player_ids, side_id: {outsider.id}},
            {main_channel.id: player_ids, gm_channel.id: set(), side_channel.id: {outsider.id}},
        ),
        secrecy_invariants.TablesAreSeparate(),
        secrecy_invariants.ErasureIsComplete(),
    ]
    table_ids = {main_channel.id: environment.id, gm_channel.id: environment.id}
    session = CheckedSession(environment, invariants, table_ids | {side_channel.id: side_id})
    entities_by_select_type = {
        ComponentType.user_select: gm,
        ComponentType.mentionable_select: gm,
        ComponentType.role_select: player_role,
        ComponentType.channel_select: main_channel,
    }
    inputs = InputGenerator(random, players, entities_by_select_type)
    members = [gm, gm.copy_for_channel(gm_channel), *players, outsider]
    actions = RandomActions(environment, session, inputs, random, members)
    for player in (players[0], outsider):
        await actions.create_character(player, system="eightfold", method="roll")
    await actions.create_character(players[1], system="fifth", method="array")
    await actions.create_character(players[2], system="runic")
    return session, actions


async def test_random_session_keeps_invariants(random, environment):
    session, actions = await set_up_session(environment, random)
    while len(session.transcript) < STEP_COUNT:
        await actions.perform_action()

    session.pending_fault = None
    await actions.run_command(environment.gm, "/roll", dice="d20")
    await actions.run_command(environment.gm, "/dice reveal")
    roll_count = sum(table_id == environment.id for table_id, _ in session.snapshot.roll_keys)
    assert count_verified_rolls(await export_table(environment.gm)) == roll_count
    # A session whose input is nearly all refused would check nothing.
    assert len(+session.change_counts) >= 15, session.change_counts
    print(f"Changes by command or route: {dict(+session.change_counts)}")
