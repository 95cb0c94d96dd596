"""A faster, stricter wrapper for simcord. No other test module uses its private API."""

import copy
import logging
from contextlib import contextmanager

import simcord
from discord.app_commands import AppCommandError
from simcord import interactions
from simcord.backend import serializers

from tests.support import contract
from tests.support.cards import EPHEMERAL, Card, Modal, extract_pinged_ids


class _FastEnv(simcord.Env):
    async def _settle_internal(self, **options):
        await super()._settle_internal(**options | {"idle": 0.001})


class _ErrorLogHandler(logging.Handler):
    def __init__(self):
        super().__init__(logging.ERROR)
        self.lines = []

    def emit(self, record):
        self.lines.append(self.format(record))


class Simulator:
    def __init__(self, bot):
        self.env = _FastEnv(bot, settle_timeout=20)
        self.backend = self.env.backend
        self.backend.bot_user.name = "Statwright"
        self.expected_errors = None
        self._log_handler = _ErrorLogHandler()
        self.user_install_owners = {}
        """For each channel that lacks the bot, the user whose install authorizes interactions."""
        self._checked_request_count = 0
        self._checked_crash_count = 0
        self._pinged_ids = {}
        self._last_payload_by_user = {}
        self.backend.subscribers.append(self._record_delivery)
        self._install_ping_recorder()

    async def start_environment(self):
        logging.getLogger().addHandler(self._log_handler)
        await self.env.start()

    async def replace_bot(self, bot):
        await self.env.settle()
        await self.env.bot.close()
        await self.env.restart_bot(bot)

    async def stop_environment(self):
        try:
            await self.env.bot.close()
        finally:
            await self.env.shutdown()
            logging.getLogger().removeHandler(self._log_handler)

    # The store interface that Card uses.

    def get_message(self, channel_id, message_id):
        message = self.backend.messages.get(channel_id, {}).get(message_id)
        return message and copy.deepcopy(dict(serializers.message_payload(self.backend, message)))

    def get_pinged_ids(self, message_id):
        return self._pinged_ids[message_id]

    def download_file(self, url):
        return self.backend.cdn.get(url)

    def sign_attachment_urls(self):
        """Add an expiry to the URLs of later attachments, as Discord does."""
        cdn = self.backend.cdn
        store_attachment = cdn.store_attachment

        def store_signed_attachment(*args, **options):
            payload = store_attachment(*args, **options)
            signed_url = f"{payload['url']}?ex=7fffffff"
            cdn._blobs[signed_url] = cdn.get(payload["url"])
            return payload | {"url": signed_url}

        cdn.store_attachment = store_signed_attachment

    def get_card(self, channel_id, message_id):
        message = self.get_message(channel_id, message_id)
        return message and Card(self, message)

    def get_cards(self, channel_id, viewer_id=None):
        """Return the bot's messages visible to `viewer_id` (to everyone if None), oldest first."""
        return [
            self.get_card(channel_id, message.id)
            for message in self.backend.messages.get(channel_id, {}).values()
            if message.author_id == self.backend.bot_user.id and message.visible_to(viewer_id)
        ]

    def create_empty_card(self, channel_id, user_id):
        message = self.backend.create_message(channel_id, self.backend.bot_user.id, "…")
        message.content, message.flags = "", EPHEMERAL
        user = serializers.user_payload(self.backend.get_user(user_id))
        message.interaction_metadata = {
            "id": str(message.id),
            "type": contract.COMMAND,
            "user": dict(user),
            "authorizing_integration_owners": {},
        }
        return self.get_card(channel_id, message.id)

    # Handles for simcord's preview page.

    def get_channel_handle(self, channel_id):
        channel = self.backend.get_channel(channel_id)
        guild = simcord.GuildHandle(self.env, self.backend.get_guild(channel.guild_id))
        return simcord.ChannelHandle(self.env, guild, channel)

    def get_preview_handle(self, card):
        if isinstance(card, Modal):
            records = self.backend.interactions.values()
            source_record = next(record for record in records if record.modal is card.payload)
            return simcord.InteractionResult(self.env, source_record)
        return simcord.ResponseMessage(self.env, self.backend.get_message(card.channel_id, card.id))

    # Interactions.

    def resolve_entity(self, actor, channel_id, entity, resolved):
        if isinstance(entity, tuple):
            return interactions.store_interaction_attachment(
                self.backend, channel_id, *entity, resolved
            )
        interactions.resolve_handle(actor, entity, resolved, channel_id=channel_id)
        return str(entity.id)

    async def send_interaction(self, user_id, interaction_type, data, channel_id, card):
        """Deliver a component or modal interaction, even if its control no longer exists."""
        record, payload = interactions.base_payload(
            self.backend,
            type=interaction_type,
            channel_id=channel_id,
            guild_id=self.backend.get_channel(channel_id).guild_id,
            user_id=user_id,
            data=data,
        )
        if card:
            record.source_message_id = card.id
            payload["message"] = self.get_message(channel_id, card.id) or card.payload
        await self._deliver_payload(payload)

    async def redeliver_interaction(self, user_id):
        await self._deliver_payload(self._last_payload_by_user[user_id])

    async def _deliver_payload(self, payload):
        self.backend.emit("INTERACTION_CREATE", payload)
        await self.env.settle()

    def get_followups(self, user_id):
        record = self._get_last_interaction(user_id)
        cards = (self.get_card(record.channel_id, message_id) for message_id in record.followup_ids)
        return [card for card in cards if card]

    def get_response(self, user_id, source_card=None):
        """Check for errors, then return the response to the last interaction of `user_id`."""
        __tracebackhide__ = True
        self.check_errors()
        record = self._get_last_interaction(user_id)
        if not record.responded or record.loading:
            if self.expected_errors is None:
                raise AssertionError(f"No response: {self._last_payload_by_user[user_id]['data']}")
            return None
        if record.modal:
            return Modal(record.modal, record.channel_id, source_card)
        if record.autocomplete_choices is not None:
            return record.autocomplete_choices
        original = self.get_card(record.channel_id, record.message_id)
        followups = self.get_followups(user_id)
        if followups and (not original or (record.deferred and not self._was_edited_first(record))):
            return followups[0]
        return original or source_card

    def _was_edited_first(self, record):
        """Return whether the deferred response was edited before any follow-up was sent."""
        methods = (
            request.method
            for request in self.env.http_requests
            if "/webhooks/" in request.path and record.token in request.path.split("/")
        )
        return next((method for method in methods if method != "GET"), None) == "PATCH"

    def _get_last_interaction(self, user_id):
        return self.backend.interactions[int(self._last_payload_by_user[user_id]["id"])]

    def _record_delivery(self, event, payload):
        if event == "INTERACTION_CREATE":
            if owner_id := self.user_install_owners.get(int(payload["channel_id"])):
                for holder in (payload, payload.get("message", {}).get("interaction_metadata", {})):
                    holder["authorizing_integration_owners"] = {"1": str(owner_id)}
            user = payload.get("member", payload)["user"]
            self._last_payload_by_user[int(user["id"])] = copy.deepcopy(payload)

    def _install_ping_recorder(self):
        """Record pings from the current request body, as simcord's own are unreliable."""
        original_commit = self.backend.commit_message

        def commit_and_record(*args, **options):
            message = original_commit(*args, **options)
            body = self.env.http_requests[-1].json
            is_message = isinstance(body, dict)
            self._pinged_ids[message.id] = (
                extract_pinged_ids(contract.extract_message(body)) if is_message else set()
            )
            return message

        self.backend.commit_message = commit_and_record

    # Checks.

    @contextmanager
    def expect_errors(self):
        self.check_errors()
        self.expected_errors = []
        try:
            yield self.expected_errors
            self.check_errors()
        finally:
            self.expected_errors = None

    def check_errors(self):
        """Fail on any contract violation, crash or logged error since the previous call."""
        __tracebackhide__ = True
        requests = self.env.http_requests[self._checked_request_count :]
        crashes = self.env.errors_since(self._checked_crash_count)
        self._checked_request_count += len(requests)
        self._checked_crash_count += len(crashes)
        errors, self._log_handler.lines = self._log_handler.lines, []
        # The command tree's error handler responds to a UserError and logs other errors.
        crashes = [error for error in crashes if not isinstance(error, AppCommandError)]
        errors += [f"Crashed: {error!r}" for error in crashes]
        problems = [problem for request in requests for problem in self._find_violations(request)]
        if self.expected_errors is None:
            problems += errors
        else:
            self.expected_errors += errors
        if problems:
            raise AssertionError("\n".join(problems)) from next(iter(crashes), None)

    def _find_violations(self, request):
        interaction_type = None
        if request.path.startswith("/interactions/"):
            interaction_type = self.backend.interactions[int(request.path.split("/")[2])].type
        return contract.find_violations(
            request.method, request.path, request.json, interaction_type
        )
