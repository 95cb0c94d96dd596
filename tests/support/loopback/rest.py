"""The REST routes that the bot uses, with fault injection."""

import asyncio
import time
from dataclasses import dataclass
from fnmatch import fnmatchcase

import orjson
from aiohttp import web

from tests.support import contract
from tests.support.cards import EPHEMERAL
from tests.support.loopback import payloads
from tests.support.loopback.exchange import DiscordError

API_PREFIX = "/api/v10"


@dataclass
class Fault:
    method: str
    path: str
    remaining_count: int | None
    status: int | None = None
    code: int = 0
    delay_seconds: float = 0
    resets_connection: bool = False
    after_processing: bool = False


class RestApi:
    """The REST API. If `strict`, it records `requests` and collects their contract `violations`."""

    def __init__(self, discord, *, strict):
        self.commands = []
        self.faults = []
        self.requests = []
        self.violations = []
        self.session_start_limit = {
            "total": 1000,
            "remaining": 1000,
            "reset_after": 0,
            "max_concurrency": 1,
        }
        self.last_request_at = 0
        self._discord = discord
        self._messages = discord.messages
        self._strict = strict
        self._messages_by_nonce = {}

    @property
    def response_types(self):
        """The type of each initial response so far."""
        return [body["type"] for _, path, body in self.requests if path.endswith("/callback")]

    async def handle_request(self, request):
        self.last_request_at = time.perf_counter()
        path = request.path.removeprefix(API_PREFIX)
        try:
            body, files = await _read_body(
                request.clone(client_max_size=payloads.MAX_ATTACHMENT_BYTES)
            )
        except ConnectionError:
            return web.Response(status=400)  # The bot was killed during the request.
        try:
            if self._strict:
                self._validate_request(request.method, path, body)
            await self._apply_faults(request, path, after_processing=False)
            response_body = self._route_request(request, path.strip("/").split("/"), body, files)
            await self._apply_faults(request, path, after_processing=True)
        except DiscordError as error:
            return _build_json_response(error.body, error.status)
        if isinstance(response_body, bytes):
            return web.Response(body=response_body)
        return (
            web.Response(status=204)
            if response_body is None
            else _build_json_response(response_body)
        )

    def _validate_request(self, method, path, body):
        self.requests.append((method, path, body))
        interaction_type = None
        if path.startswith("/interactions/"):
            interaction_type = self._get_exchange(path.split("/")[3]).payload["type"]
        self.violations += contract.find_violations(method, path, body, interaction_type)

    async def _apply_faults(self, request, path, *, after_processing):
        for fault in self.faults:
            if (
                fault.remaining_count != 0
                and fault.after_processing == after_processing
                and fault.method in (request.method, "*")
                and fnmatchcase(path, fault.path)
            ):
                if fault.remaining_count is not None:
                    fault.remaining_count -= 1
                await asyncio.sleep(fault.delay_seconds)
                if fault.resets_connection:
                    request.transport.abort()
                if fault.status:
                    raise DiscordError(fault.status, fault.code, "Injected by the test")

    def _route_request(self, request, segments, body, files):
        match segments:
            case ["interactions", _, token, "callback"]:
                return self._get_exchange(token).handle_initial_response(body, files)
            case ["webhooks", _, token]:
                return self._get_exchange(token).create_followup(body, files)
            case ["webhooks", _, token, "messages", message_reference]:
                exchange = self._get_exchange(token)
                if request.method == "PATCH":
                    return exchange.edit_message(message_reference, body, files)
                return self._get_or_delete_message(
                    request.method, exchange.get_message(message_reference)
                )
            case ["attachments", _]:
                return self._messages.download_file(self._messages.base_url + request.path)
        if (
            request.headers.get("Authorization", "").removeprefix("Bot ")
            not in self._discord.tokens
        ):
            raise DiscordError(401, 0, "401: Unauthorized")
        if segments[0] == "channels":
            return self._route_channel_request(request, segments[1:], body, files)
        if segments[0] == "guilds":
            return self._route_guild_request(request.method, segments[1:])
        if segments == ["users", "@me", "guilds"]:
            return self._list_guilds(**request.query)
        return self._route_account_request(request.method, segments, body)

    def _list_messages(self, channel_id, after=0, limit=50):
        cards = [
            card for card in self._messages.get_public_cards(channel_id) if card.id > int(after)
        ]
        return [card.payload for card in reversed(cards[: int(limit)])]

    def _list_guilds(self, after=0, limit=200, **_):
        servers = sorted(self._discord.servers, key=lambda server: server.id)
        guilds = [{"id": str(server.id)} for server in servers if server.id > int(after)]
        return guilds[: int(limit)]

    def _route_guild_request(self, method, segments):
        server = next((row for row in self._discord.servers if row.id == int(segments[0])), None)
        if not server:
            raise DiscordError(404, 10004, "Unknown Guild")
        match method, segments[1:]:
            case "GET", []:
                return server.payload
            case "GET", ["members", user_id] if user_id == payloads.BOT_USER["id"]:
                return payloads.build_member(payloads.BOT_USER)
        return self._reject_unknown_route(method, ["guilds", *segments])

    def _route_channel_request(self, request, segments, body, files):
        method = request.method
        channel = self._discord.channels.get(int(segments[0]))
        if not channel:
            raise DiscordError(404, 10003, "Unknown Channel")
        match method, segments[1:]:
            case "GET", []:
                return channel.payload
            case "GET", ["messages"]:
                return self._list_messages(channel.id, **request.query)
            case "POST", ["messages"]:
                return self._create_channel_message(channel.id, body, files)
            case _, ["messages", message_id]:
                message = self._messages.get_message(channel.id, int(message_id))
                if not message or message["flags"] & EPHEMERAL:
                    raise DiscordError(404, 10008, "Unknown Message")
                if method == "PATCH":
                    return self._messages.edit_message(message, body, files)
                return self._get_or_delete_message(method, message)
        return self._reject_unknown_route(method, ["channels", *segments])

    def _create_channel_message(self, channel_id, body, files):
        nonce = body["nonce"] if body.get("enforce_nonce") else object()
        if nonce not in self._messages_by_nonce:
            self._messages_by_nonce[nonce] = self._messages.create_message(channel_id, body, files)
        return self._messages_by_nonce[nonce]

    def _route_account_request(self, method, segments, body):
        match method, segments:
            case "GET", ["users", "@me"]:
                return payloads.BOT_USER
            case "GET", ["oauth2", "applications", "@me"] | ["applications", "@me"]:
                return payloads.APPLICATION
            case "GET", ["gateway", "bot"]:
                url = self._discord.gateway.url
                return {"url": url, "shards": 1, "session_start_limit": self.session_start_limit}
            case "GET", ["applications", _, "commands"]:
                return self.commands
            case "PUT", ["applications", _, "commands"]:
                self.commands = [self._register_command(command) for command in body]
                return self.commands
        return self._reject_unknown_route(method, segments)

    def _register_command(self, command):
        return command | {
            "id": str(self._discord.generate_id()),
            "application_id": payloads.APPLICATION_ID,
            "version": "1",
        }

    def _get_or_delete_message(self, method, message):
        return message if method == "GET" else self._messages.delete_message(message)

    def _get_exchange(self, token):
        if token not in self._discord.exchanges:
            raise DiscordError(404, 10015, "Unknown Webhook")
        return self._discord.exchanges[token]

    def _reject_unknown_route(self, method, segments):
        self.violations.append(f"The loopback server has no {method} /{'/'.join(segments)}")
        raise DiscordError(404, 0, "404: Not Found")


async def _read_body(request):
    if request.content_type != "multipart/form-data":
        content = await request.read()
        return orjson.loads(content) if content else None, ()
    body, files = None, []
    async for part in await request.multipart():
        content = bytes(await part.read())
        if part.name == "payload_json":
            body = orjson.loads(content)
        else:
            files.append((part.filename, content))
    return body, files


def _build_json_response(body, status=200):
    # discord.py requires this exact content type, and treats a 429 without a Via header as a ban.
    headers = {"Content-Type": "application/json", "Via": "1.1 loopback"}
    if status == 429:
        body = body | {"retry_after": 0.05, "global": False}
    return web.Response(body=orjson.dumps(body), status=status, headers=headers)
