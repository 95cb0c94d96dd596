"""The real bot in a simulated Discord, for journey tests.

Outside pytest, use `async with open_environment() as environment`.
"""

import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

import discord
import simcord
from simcord.backend.models import Overwrite

from bot.client import Statwright
from bot.ui.limiter import RateLimiter
from rules.fairness.dice_source import SeededDiceSource
from tests.support.dice import ScriptedDice
from tests.support.member_driver import MemberDriver
from tests.support.simulator import Simulator


class SimulatedMember(MemberDriver):
    """A server member who acts in one channel."""

    def __init__(self, environment, actor, channel):
        super().__init__(actor.id, actor.name, channel)
        self.actor = actor
        self._environment = environment
        self._simulator = environment.simulator

    def copy_for_channel(self, channel):
        """Return a driver for the same member in `channel`, joining its server if necessary."""
        guild, user = channel.guild, self.actor.user
        if self.id not in guild.member_ids():
            guild.add_member(user)
        return SimulatedMember(
            self._environment,
            simcord.MemberActor(self._environment.simcord_env, guild, user),
            channel,
        )

    async def run_command(self, command, /, **options):
        """Run the slash `command`. Pass an attachment option as (name, bytes)."""
        __tracebackhide__ = True
        await self.actor.slash(self.channel, command.lstrip("/"), **_to_simcord_options(options))
        return self._simulator.get_response(self.id)

    async def get_suggestions(self, command, option, input_text="", /, **other_options):
        """Return the names of the autocomplete choices for `option`."""
        __tracebackhide__ = True
        return list(await self.get_suggestion_values(command, option, input_text, **other_options))

    async def get_suggestion_values(self, command, option, input_text="", /, **other_options):
        """Return the values of the autocomplete choices for `option`, keyed by name."""
        __tracebackhide__ = True
        await self.actor.autocomplete(
            self.channel,
            command.lstrip("/"),
            option,
            input_text,
            **_to_simcord_options(other_options),
        )
        return {choice["name"]: choice["value"] for choice in self._simulator.get_response(self.id)}

    async def redeliver_interaction(self):
        """Resend the last interaction with the same ID. A second response fails with code 40060."""
        __tracebackhide__ = True
        await self._simulator.redeliver_interaction(self.id)
        return self._simulator.get_response(self.id)

    @property
    def cards(self):
        """The cards visible to this member in `channel`, including ephemeral ones, oldest first."""
        return self._simulator.get_cards(self.channel.id, self.id)

    @property
    def latest_card(self):
        return self.cards[-1]

    @property
    def followups(self):
        """The follow-up cards of this member's last interaction."""
        return self._simulator.get_followups(self.id)

    async def _send_interaction(self, interaction_type, data, channel_id, card):
        __tracebackhide__ = True
        await self._simulator.send_interaction(self.id, interaction_type, data, channel_id, card)
        return self._simulator.get_response(self.id, card)

    def _resolve_entity(self, entity, resolved):
        return self._simulator.resolve_entity(
            self.actor, self.channel.id, _to_simcord_value(entity), resolved
        )

    def _create_empty_card(self):
        return self._simulator.create_empty_card(self.channel.id, self.id)


def _to_simcord_value(value):
    return value.actor if isinstance(value, SimulatedMember) else value


def _to_simcord_options(options):
    return {name: _to_simcord_value(value) for name, value in options.items()}


class SimulatedServer:
    """A Discord server with a default `channel` and a `manager_role` that has Manage Server."""

    def __init__(self, environment, name):
        self._environment = environment
        self._backend = environment.simcord_env.backend
        self.guild = environment.simcord_env.create_guild(name)
        self.id = self.guild.id
        self.channel = self.add_channel("table")
        self.manager_role = self.add_role("Managers", manage_guild=True)

    def add_member(self, name, can_manage=False, roles=()):
        roles = [*roles, self.manager_role] if can_manage else roles
        actor = self.guild.add_member(self._environment.simcord_env.create_user(name), roles=roles)
        return SimulatedMember(self._environment, actor, self.channel)

    def add_role(self, name, mentionable=True, **permissions):
        permissions = discord.Permissions(**permissions)
        return self.guild.create_role(name, permissions=permissions, mentionable=mentionable)

    def add_channel(self, name, category=None):
        return self.guild.create_text_channel(name, category=category)

    def add_category(self, name):
        return self.guild.create_category(name)

    def add_thread(self, name, parent=None):
        parent = parent or self.channel
        self._backend.create_thread(parent.id, name, self.guild.owner.id)
        return parent.threads[-1]

    def archive_thread(self, thread, locked=False):
        metadata = {"archived": True, "locked": locked}
        self._backend.edit_channel(thread.id, {}, thread_metadata=metadata)

    def assign_role(self, member, role):
        self._backend.add_member_role(self.id, member.id, role.id)

    def revoke_role(self, member, role):
        """Remove `role` from `member`. Revoking `manager_role` removes Manage Server."""
        self._backend.remove_member_role(self.id, member.id, role.id)

    def deny_permissions(self, *permissions, channel=None, member=None):
        """Deny exactly `permissions` in `channel` to `member`, or to the bot by default."""
        target = member or self._backend.bot_user
        denied_bits = discord.Permissions(**dict.fromkeys(permissions, True)).value
        overwrite = Overwrite(target_id=target.id, type=1, allow=0, deny=denied_bits)
        self._backend.set_overwrite((channel or self.channel).id, overwrite)

    def delete_card(self, card):
        self._backend.delete_message(card.channel_id, card.id)

    def get_public_cards(self, channel):
        """Return the public cards in `channel`, oldest first."""
        return self._environment.simulator.get_cards(channel.id)

    @property
    def public_cards(self):
        return self.get_public_cards(self.channel)

    @property
    def latest_card(self):
        __tracebackhide__ = True
        return self.find_card("")

    def find_card(self, text, channel=None):
        """Return the newest public card that contains `text`."""
        __tracebackhide__ = True
        cards = self.get_public_cards(channel or self.channel)
        for card in reversed(cards):
            if text in card:
                return card
        raise AssertionError("\n".join([f"No public card contains {text!r}:", *map(repr, cards)]))


class SimulatedEnvironment(SimulatedServer):
    """The bot, its scripted dice and its first server, in which `gm` has Manage Server."""

    def __init__(self, database_url):
        self.database_url = database_url
        self.dice = ScriptedDice()
        self.limiter = RateLimiter(burst=10**9, per_second=10**9)
        self.simulator = Simulator(self._create_bot())
        self.simcord_env = self.simulator.env
        super().__init__(self, "The Guild")
        self.gm = self.add_member("GM", can_manage=True)
        self.alice = self.add_member("Alice")
        self.bob = self.add_member("Bob")

    @property
    def bot(self):
        return self.simcord_env.bot

    @property
    def request_bodies(self):
        """The JSON body of every request that the bot has sent."""
        return [
            request.json for request in self.simcord_env.http_requests if request.json is not None
        ]

    def add_server(self, name="Another Guild"):
        return SimulatedServer(self, name)

    async def restart_bot(self):
        """Replace the bot with a new instance that uses the same database and the current
        `limiter`.
        """
        await self.simulator.replace_bot(self._create_bot())
        self.simulator.check_errors()

    async def advance_time(self, *, seconds=0, minutes=0, days=0):
        """Advance Discord's clock, timers, `time.monotonic` and `discord.utils.utcnow`."""
        await self.simcord_env.advance_time(seconds + 60 * minutes + 86400 * days)
        self.simulator.check_errors()

    def inject_error(self, method, path, status, code=0, *, times=1):
        """Fail the next `times` requests that match `method` and the glob `path`."""
        self.simcord_env.inject_error(method, path, status=status, code=code, times=times)

    def expect_errors(self):
        """Return a context manager that allows ERROR logs and yields the logged lines.

        Inside it, an action that gets no response returns None.
        """
        return self.simulator.expect_errors()

    def _create_bot(self):
        return Statwright(self.database_url, dice=self._get_dice_source, limiter=self.limiter)

    def _get_dice_source(self, seed, interaction_id):
        return self.dice if self.dice.remaining_count else SeededDiceSource(seed, interaction_id)


@asynccontextmanager
async def open_environment(database_url=None):
    """Yield a started environment. On exit, fail on unexpected errors or unused scripted faces."""
    with tempfile.TemporaryDirectory() as directory:
        environment = SimulatedEnvironment(
            database_url or f"sqlite:///{Path(directory, 'world.db')}"
        )
        try:
            await environment.simulator.start_environment()
            environment.simulator.check_errors()
            yield environment
        finally:
            await environment.simulator.stop_environment()
        environment.simulator.check_errors()
        assert not environment.dice.remaining_count, (
            f"Unused scripted faces: {environment.dice.remaining_count}"
        )
