"""An uncompressed gateway that supports sharding, multiple sessions per shard and resuming."""

import asyncio
import uuid
from collections import deque

import orjson
from aiohttp import WSMsgType, web

from tests.support.loopback import payloads

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, HEARTBEAT_ACK = 0, 1, 2, 6, 9, 10, 11
GUILDS_INTENT = 1
REPLAY_BUFFER_SIZE = 1000


class Connection:
    """A WebSocket with an ordered, non-blocking send queue."""

    def __init__(self, socket):
        self.socket = socket
        self._send_queue = asyncio.Queue()

    def send_frame(self, frame):
        self._send_queue.put_nowait(orjson.dumps(frame))

    async def run_send_loop(self):
        while True:
            await self.socket.send_frame(await self._send_queue.get(), WSMsgType.TEXT)


class Session:
    def __init__(self, token, shard, intents, connection):
        self.id = uuid.uuid4().hex
        self.token = token
        self.shard_id, self.shard_count = shard
        self.connection = connection
        self._intents = intents
        self._sequence = 0
        self._replay_buffer = deque(maxlen=REPLAY_BUFFER_SIZE)

    def serves_guild(self, guild_id):
        return (guild_id >> 22) % self.shard_count == self.shard_id

    def dispatch_event(self, event, data):
        if event.startswith(("GUILD_", "CHANNEL_")) and not self._intents & GUILDS_INTENT:
            return
        self._sequence += 1
        frame = {"op": DISPATCH, "t": event, "s": self._sequence, "d": data}
        self._replay_buffer.append(frame)
        if self.connection:
            self.connection.send_frame(frame)

    def resume_connection(self, connection, last_sequence):
        self.connection = connection
        for frame in self._replay_buffer:
            if frame["s"] > last_sequence:
                connection.send_frame(frame)
        self.dispatch_event("RESUMED", {})


class Gateway:
    def __init__(self, tokens, servers):
        self.url = None
        self.sessions = []
        self.identify_count = 0
        self.resume_count = 0
        self.resume_delay_seconds = 0
        self._tokens = tokens
        self._servers = servers

    def get_sessions(self, guild_id):
        """Return the sessions on the shard of `guild_id`, oldest first."""
        return [session for session in self.sessions if session.serves_guild(guild_id)]

    def remove_sessions(self, token):
        self.sessions = [session for session in self.sessions if session.token != token]

    async def close_connections(self, *, resumable=True, code=4000):
        """Close every connection with `code`. Resumed sessions receive missed events."""
        sockets = [session.connection.socket for session in self.sessions if session.connection]
        for session in self.sessions:
            session.connection = None
        if not resumable:
            self.sessions = []
        await asyncio.gather(*(socket.close(code=code) for socket in sockets))

    async def handle_request(self, request):
        socket = web.WebSocketResponse(compress=False, timeout=1)
        await socket.prepare(request)
        connection = Connection(socket)
        send_task = asyncio.create_task(connection.run_send_loop())
        connection.send_frame({"op": HELLO, "d": {"heartbeat_interval": 41250}})
        try:
            async for message in socket:
                if message.type is WSMsgType.TEXT:
                    await self._handle_frame(connection, orjson.loads(message.data))
        finally:
            for session in self.sessions:
                if session.connection is connection:
                    session.connection = None
            send_task.cancel()
            await asyncio.gather(send_task, return_exceptions=True)
        return socket

    async def _handle_frame(self, connection, frame):
        if frame["op"] == HEARTBEAT:
            connection.send_frame({"op": HEARTBEAT_ACK})
        elif frame["op"] == IDENTIFY and frame["d"]["token"] not in self._tokens:
            await connection.socket.close(code=4004)
        elif frame["op"] == IDENTIFY:
            self._handle_identify(connection, frame["d"])
        elif frame["op"] == RESUME:
            await asyncio.sleep(self.resume_delay_seconds)
            self._handle_resume(connection, frame["d"])

    def _handle_identify(self, connection, data):
        self.identify_count += 1
        shard = data.get("shard", [0, 1])
        session = Session(data["token"], shard, data.get("intents", 0), connection)
        servers = [server for server in self._servers if session.serves_guild(server.id)]
        ready_payload = {
            "v": 10,
            "user": payloads.BOT_USER,
            "application": {"id": payloads.APPLICATION_ID, "flags": 0},
            "guilds": [{"id": str(server.id), "unavailable": True} for server in servers],
            "session_id": session.id,
            "resume_gateway_url": self.url,
            "shard": shard,
        }
        session.dispatch_event("READY", ready_payload)
        for server in servers:
            session.dispatch_event("GUILD_CREATE", server.payload)
        self.sessions.append(session)

    def _handle_resume(self, connection, data):
        for session in self.sessions:
            if session.id == data["session_id"]:
                self.resume_count += 1
                session.resume_connection(connection, data["seq"])
                return
        connection.send_frame({"op": INVALID_SESSION, "d": False})
