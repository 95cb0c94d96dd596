"""Loopback servers and their members. Use `asyncio.gather` for concurrent actions."""

import copy
from dataclasses import dataclass

from tests.support.cards import EPHEMERAL, Card, find_item
from tests.support.contract import AUTOCOMPLETE, COMMAND
from tests.support.loopback import payloads
from tests.support.member_driver import MemberDriver


@dataclass(frozen=True)
class Entity:
    """A channel or a role. `resolved_key` is its key in an interaction's resolved data."""

    id: int
    resolved_key: str
    payload: dict


class LoopbackServer:
    def __init__(self, discord, server_id, name):
        self.id = server_id
        self.payload = payloads.build_guild(server_id, name, channels=[], roles=[])
        self._discord = discord
        self.channel = self.add_channel("table")

    def add_member(self, name, can_manage=False, roles=(), *, user_id=None):
        user = payloads.build_user(user_id or self._discord.generate_id(), name)
        permissions = payloads.DEFAULT_PERMISSIONS | (payloads.MANAGE_GUILD if can_manage else 0)
        member = payloads.build_member(user, [role.id for role in roles], permissions)
        return LoopbackMember(self._discord, member, self.channel)

    def add_channel(self, name):
        channel_id = self._discord.generate_id()
        payload = payloads.build_channel(channel_id, self.id, name)
        self.payload["channels"].append(payload)
        self._discord.channels[channel_id] = Entity(channel_id, "channels", payload)
        self.dispatch_event("CHANNEL_CREATE", payload)
        return self._discord.channels[channel_id]

    def add_role(self, name):
        role_id = self._discord.generate_id()
        payload = payloads.build_role(role_id, name)
        self.payload["roles"].append(payload)
        self.dispatch_event("GUILD_ROLE_CREATE", {"guild_id": str(self.id), "role": payload})
        return Entity(role_id, "roles", payload)

    def dispatch_event(self, event, data):
        """Send the gateway `event` to the sessions on this server's shard."""
        if self in self._discord.servers:
            for session in self._discord.gateway.get_sessions(self.id):
                session.dispatch_event(event, data)

    def remove_bot(self):
        self.dispatch_event("GUILD_DELETE", {"id": str(self.id)})
        self._discord.servers.remove(self)

    def add_bot(self):
        self._discord.servers.append(self)
        self.dispatch_event("GUILD_CREATE", self.payload | {"unavailable": None})

    def delete_card(self, card):
        self._discord.messages.delete_message(card.payload)

    @property
    def public_cards(self):
        return self._discord.messages.get_public_cards(self.channel.id)

    async def find_card(self, text, channel=None):
        """Wait for a public card that contains `text`, and return the newest."""
        __tracebackhide__ = True

        def find_newest():
            cards = self._discord.messages.get_public_cards((channel or self.channel).id)
            return next((card for card in reversed(cards) if text in card), None)

        return await self._discord.wait_until(find_newest, f"a public card containing {text!r}")


class LoopbackMember(MemberDriver):
    """A member whose actions return on the direct response. `last_exchange` has the timings."""

    def __init__(self, discord, payload, channel):
        super().__init__(int(payload["user"]["id"]), payload["user"]["global_name"], channel)
        self.payload = payload
        self.last_exchange = None
        self._discord = discord
        self._bots = ()

    def copy_for_channel(self, channel):
        """Return a driver for the same member in `channel`."""
        member = copy.copy(self)
        member.channel = channel
        return member

    def copy_for_bots(self, *bots):
        """Return a driver whose interactions go to each of `bots` instead of the newest process."""
        member = copy.copy(self)
        member._bots = bots
        return member

    async def run_command(self, command, /, **options):
        __tracebackhide__ = True
        return await self._send_interaction(
            COMMAND, self._build_command_data(command, options), self.channel.id, None
        )

    async def get_suggestions(self, command, option, input_text="", /, **other_options):
        __tracebackhide__ = True
        data = self._build_command_data(
            command, other_options | {option: input_text}, focused_option=option
        )
        choices = await self._send_interaction(AUTOCOMPLETE, data, self.channel.id, None)
        return [choice["name"] for choice in choices]

    def redeliver_interaction(self):
        """Send the last interaction again. A second response adds 40060 to its `error_codes`."""
        self._discord.deliver_interaction(self.last_exchange, self._bots)

    def _build_command_data(self, command, options, focused_option=None):
        name, *subcommands = command.lstrip("/").split()
        definition = find_item(name, self._discord.rest.commands, "name", "the synced commands")
        resolved = {}
        data = option_parent = {"id": definition["id"], "name": name, "type": 1}
        for subcommand in subcommands:
            definition = find_item(subcommand, definition["options"], "name", command)
            option_parent["options"] = [{"name": subcommand, "type": definition["type"]}]
            option_parent = option_parent["options"][0]
        option_parent["options"] = [
            {
                "name": option,
                "type": find_item(option, definition["options"], "name", command)["type"],
                "value": value
                if isinstance(value, str | int | float)
                else self._resolve_entity(value, resolved),
            }
            | ({"focused": True} if option == focused_option else {})
            for option, value in options.items()
        ]
        return data | {"resolved": resolved} if resolved else data

    async def _send_interaction(self, interaction_type, data, channel_id, card):
        __tracebackhide__ = True
        discord = self._discord
        channel = discord.channels[channel_id].payload
        payload = payloads.build_interaction(
            discord.generate_id(), interaction_type, data, self.payload, channel
        )
        if card:
            payload["message"] = discord.messages.get_message(channel_id, card.id) or card.payload
        self.last_exchange = discord.start_exchange(payload, card, self._bots)
        return await self.last_exchange.wait_for_response(discord.response_timeout_seconds)

    def _resolve_entity(self, entity, resolved):
        if isinstance(entity, tuple):
            payloads_by_key = {"attachments": self._discord.messages.store_attachment(*entity)}
        elif isinstance(entity, LoopbackMember):
            member = dict(entity.payload)
            payloads_by_key = {"users": member.pop("user"), "members": member}
        else:
            payloads_by_key = {entity.resolved_key: entity.payload}
        entity_id = next(iter(payloads_by_key.values()))["id"]
        for resolved_key, payload in payloads_by_key.items():
            resolved.setdefault(resolved_key, {})[entity_id] = payload
        return entity_id

    def _create_empty_card(self):
        messages = self._discord.messages
        return Card(messages, messages.create_message(self.channel.id, {"flags": EPHEMERAL}))
