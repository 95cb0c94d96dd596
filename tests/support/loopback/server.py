"""The loopback server's test interface."""

import asyncio
import tempfile
import time
from contextlib import asynccontextmanager
from pathlib import Path

from aiohttp import web

from tests.support.loopback import payloads
from tests.support.loopback.exchange import InteractionExchange, NoResponseError
from tests.support.loopback.gateway import Gateway
from tests.support.loopback.guilds import LoopbackServer
from tests.support.loopback.messages import MessageStore
from tests.support.loopback.process import BotProcess
from tests.support.loopback.rest import Fault, RestApi


class LoopbackDiscord:
    """A fake Discord gateway and REST API, with the bot processes connected to it."""

    def __init__(self, directory, *, strict):
        self.directory = directory
        self.url = None
        self.response_timeout_seconds = 30  # Applies after a deferral.
        self.generate_id = payloads.SnowflakeGenerator()
        self.bots = []
        self.tokens = set()
        self.servers = []
        self.channels = {}
        self.exchanges = {}
        self.messages = MessageStore(self.generate_id)
        self.gateway = Gateway(self.tokens, self.servers)
        self.rest = RestApi(self, strict=strict)

    def add_server(self, name="The Guild"):
        """Add a server. Shards are assigned round-robin, starting with shard 0."""
        server = LoopbackServer(self, (2**37 + len(self.servers)) << 22, name)
        self.servers.append(server)
        server.dispatch_event("GUILD_CREATE", server.payload)
        return server

    def create_bot(self, database_url, **options):
        """Return a `BotProcess` that has not been started."""
        self.bots.append(BotProcess(self, database_url, **options))
        return self.bots[-1]

    async def start_bot(self, database_url, **options):
        bot = self.create_bot(database_url, **options)
        await bot.start_process()
        return bot

    def inject_error(self, method, path, status, code=0, *, times=1, **options):
        """Fail the next `times` requests that match `method` and the glob `path` (all, if None).

        With `after_processing`, they take effect first. With `resets_connection`, the bot receives
        no status.
        """
        self.rest.faults.append(Fault(method, path, times, status, code, **options))

    def inject_delay(self, method, path, seconds, *, times=1):
        """Delay the next `times` requests that match `method` and the glob `path` by `seconds`."""
        self.rest.faults.append(Fault(method, path, times, delay_seconds=seconds))

    async def wait_until(self, condition, description="the condition", timeout_seconds=15):
        """Poll `condition` and return its first truthy result, or fail after `timeout_seconds`."""
        __tracebackhide__ = True
        deadline = time.perf_counter() + timeout_seconds
        while not (result := condition()):
            if time.perf_counter() > deadline:
                outputs = [bot.output[-3000:] for bot in self.bots]
                raise AssertionError("\n".join([f"Timed out waiting for {description}.", *outputs]))
            await asyncio.sleep(0.005)
        return result

    async def wait_until_idle(self, idle_seconds=0.3):
        """Wait until no bot has sent a request for `idle_seconds`."""
        await asyncio.sleep(idle_seconds)
        await self.wait_until(
            lambda: time.perf_counter() - self.rest.last_request_at > idle_seconds, "idle"
        )

    def clear_history(self):
        """Discard all messages and exchanges, to bound memory use in long runs."""
        self.exchanges.clear()
        self.messages.clear_messages()

    def start_exchange(self, payload, source_card, bots):
        exchange = self.exchanges[payload["token"]] = InteractionExchange(
            self.messages, payload, source_card
        )
        self.deliver_interaction(exchange, bots)
        return exchange

    def deliver_interaction(self, exchange, bots):
        """Send `exchange` to `bots`, or if that is empty to the newest session on the server's
        shard.
        """
        sessions = self.gateway.get_sessions(int(exchange.payload["guild_id"]))
        if bots:
            tokens = {bot.token for bot in bots}
            sessions = [session for session in sessions if session.token in tokens]
        else:
            sessions = ([session for session in sessions if session.connection] or sessions)[-1:]
        if not sessions:
            raise NoResponseError("No bot is connected for that server")
        for session in sessions:
            exchange.recipient_tokens.add(session.token)
            session.dispatch_event("INTERACTION_CREATE", exchange.payload)

    def remove_sessions(self, token):
        self.gateway.remove_sessions(token)
        for exchange in self.exchanges.values():
            exchange.remove_recipient(token)

    async def handle_request(self, request):
        handler = self.gateway if request.path.startswith("/gateway") else self.rest
        return await handler.handle_request(request)


@asynccontextmanager
async def open_loopback(*, strict=True):
    """Yield a running server, and kill its bot processes on exit.

    Benchmarks pass `strict=False` to skip request validation.
    """
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory:
        discord = LoopbackDiscord(Path(directory), strict=strict)
        runner = web.ServerRunner(
            web.Server(discord.handle_request, access_log=None), shutdown_timeout=1
        )
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0, backlog=4096).start()
        address = f"127.0.0.1:{runner.addresses[0][1]}"
        discord.url = discord.messages.base_url = f"http://{address}"
        discord.gateway.url = f"ws://{address}/gateway"
        try:
            yield discord
        finally:
            await asyncio.gather(*(bot.kill_process() for bot in discord.bots if bot.is_running))
            await runner.cleanup()
        assert not discord.rest.violations, "\n".join(discord.rest.violations)
