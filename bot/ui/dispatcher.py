"""Entry point for every interaction: applies the rate limit and calls the handler."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from types import ModuleType
from typing import Concatenate, Protocol, cast

import aiohttp
import discord
from discord.app_commands import Choice

from bot.application import rejected_submissions
from bot.application.caller import App, Caller
from bot.application.errors import StaleStateError
from bot.ui import error_reporting
from bot.ui.callers import build_caller
from bot.ui.channel_publisher import ChannelPublisher
from bot.ui.channels import CategoryCache
from bot.ui.components import MAX_SELECT_OPTIONS
from bot.ui.delivery import create_response_session
from bot.ui.edit_tracker import MessageEditTracker
from bot.ui.installs import require_personal_access
from bot.ui.interaction_clock import DEFER_TIMEOUT_SECONDS, InteractionClock
from bot.ui.interaction_context import InteractionContext
from bot.ui.limiter import RateLimiter
from bot.ui.modal_labels import ModalLabelCache
from bot.ui.responder import Responder
from bot.ui.router import Router, handle_component
from bot.ui.shared_routes import REOPEN_MODAL
from bot.ui.text import truncate_text
from bot.workers.pool import current_scope_id
from rules.common.errors import UserError
from rules.common.text import normalize_name
from rules.table.model import Table

type SuggestionProvider = Callable[[Caller], Awaitable[Iterable[tuple[str, str]]]]
"""Returns every candidate label and value. The dispatcher filters them by the input text."""

_AUTOCOMPLETE_TOKEN_COST = 0.2


class Dispatcher:
    def __init__(
        self,
        app: App,
        limiter: RateLimiter,
        handler_modules: Iterable[ModuleType],
        connector: aiohttp.BaseConnector | None,
    ) -> None:
        self.app = app
        self.router = Router(handler_modules)
        self.router.add_route(handle_component(REOPEN_MODAL)(self._reopen_modal))
        self.clock = InteractionClock()
        self._limiter = limiter
        self._connector = connector
        self._session: aiohttp.ClientSession | None = None
        self._categories = CategoryCache()
        self._edit_tracker = MessageEditTracker()
        self._modal_labels = ModalLabelCache()
        self._in_flight_tasks: set[asyncio.Task[object]] = set()

    async def dispatch_interaction(
        self,
        interaction: discord.Interaction,
        handler: Callable[[InteractionContext], Awaitable[None]],
        *,
        public: bool = False,
    ) -> None:
        """Run `handler` for `interaction` and report any error to the user.

        `public` sets the visibility of a deferred response.
        """
        caller = build_caller(interaction, self.app, self._categories)
        task = cast("asyncio.Task[object]", asyncio.current_task())
        self._in_flight_tasks.add(task)
        current_scope_id.set(caller.scope_id)
        self._session = self._session or create_response_session(self._connector)
        responder = Responder(interaction, caller, self.clock, self._session, public=public)
        caller.require_unexpired_interaction = responder.require_unexpired_interaction
        context = InteractionContext(
            interaction, caller, responder, self._edit_tracker, self._modal_labels
        )
        try:
            try:
                self._limiter.consume_tokens(caller.user_id)
                if caller.is_personal:
                    require_personal_access(interaction)
                await handler(context)
            except StaleStateError as error:
                show_current_state = self.router.stale_state_handlers[type(error.view_model)]
                await show_current_state(context, error.view_model, str(error))
            if caller.has_saved and caller.changed_sheets:
                await responder.ensure_acknowledgement()
                await self._notify_change_listeners(context)
        except Exception as error:  # noqa: BLE001 - `report_error` logs unexpected errors
            await error_reporting.report_error(context, error)
        finally:
            caller.require_unexpired_interaction = None  # Breaks the reference cycle.
            await responder.ensure_acknowledgement()
            self._in_flight_tasks.discard(task)

    async def route_interaction(self, context: InteractionContext) -> None:
        """Call the handler registered for the custom_id of a component or modal interaction."""
        is_modal = context.interaction.type is discord.InteractionType.modal_submit
        handler, arguments = self.router.resolve_handler(context.custom_id, is_modal=is_modal)
        await handler(context, *arguments)

    async def get_suggestions(
        self, interaction: discord.Interaction, provider: SuggestionProvider, input_text: str
    ) -> list[Choice[str]]:
        """Return autocomplete choices.

        Autocomplete cannot defer or show an error, so a `UserError` or timeout yields none.
        """
        caller = build_caller(interaction, self.app, self._categories)
        try:
            self._limiter.consume_tokens(caller.user_id, _AUTOCOMPLETE_TOKEN_COST)
            async with asyncio.timeout(DEFER_TIMEOUT_SECONDS):
                return _filter_choices(await provider(caller), normalize_name(input_text))
        except UserError, TimeoutError:
            return []

    def create_publisher(
        self, client: discord.Client, guild_id: int, table_id: int
    ) -> ChannelPublisher:
        """Return a publisher for `table_id`. Its edits supersede those of earlier changes."""
        now = discord.utils.utcnow()
        caller = Caller(
            self.app,
            discord.utils.time_snowflake(now),
            guild_id,
            channel_hierarchy_ids=(0,),
            user_id=0,
            display_name="",
            role_ids=frozenset(),
            can_manage_guild=False,
            created_at=now,
            change_number=next(self.app.change_counter),
            remote_table_id=table_id,
        )
        return ChannelPublisher(client, caller, self._edit_tracker)

    async def wait_until_idle(self, timeout_seconds: float) -> None:
        """Wait up to `timeout_seconds` for in-flight interactions to finish."""
        if self._in_flight_tasks:
            await asyncio.wait(self._in_flight_tasks, timeout=timeout_seconds)

    async def close_session(self) -> None:
        session, self._session = self._session, None
        if session:
            await session.close()

    async def _notify_change_listeners(self, context: InteractionContext) -> None:
        for table_id, changed_sheets in list(context.caller.changed_sheets.items()):
            for listener in self.router.change_listeners:
                await listener.handler(context, table_id, changed_sheets)

    async def _reopen_modal(self, context: InteractionContext, submission_id: int) -> None:
        """Open the modal of a rejected submission again, prefilled with the submitted values."""
        submission = await rejected_submissions.load_rejected_submission(
            context.caller, submission_id
        )
        context.custom_id, context.prefill_values = submission.control_id, submission.answers
        await self.route_interaction(context)


def _filter_choices(candidates: Iterable[tuple[str, str]], query: str) -> list[Choice[str]]:
    """Return the `candidates` whose label contains `query`, prefix matches first."""
    matches = [(normalize_name(label).find(query), label, value) for label, value in candidates]
    matches = sorted((match for match in matches if match[0] >= 0), key=lambda match: match[0] > 0)
    return [
        Choice(name=truncate_text(label, 100), value=value)
        for _, label, value in matches[:MAX_SELECT_OPTIONS]
    ]


class _HasDispatcher(Protocol):
    dispatcher: Dispatcher


def _get_dispatcher(interaction: discord.Interaction) -> Dispatcher:
    return cast("_HasDispatcher", interaction.client).dispatcher


def create_table_publisher(client: discord.Client, table: Table) -> ChannelPublisher:
    dispatcher = cast("_HasDispatcher", client).dispatcher
    return dispatcher.create_publisher(client, table.scope_id, table.id)


def dispatch_command[**P](
    interaction: discord.Interaction,
    handler: Callable[Concatenate[InteractionContext, P], Awaitable[None]],
    *args: P.args,
    **kwargs: P.kwargs,
) -> Awaitable[None]:
    """Call `handler` for a slash command whose response is ephemeral."""
    return _get_dispatcher(interaction).dispatch_interaction(
        interaction, lambda context: handler(context, *args, **kwargs)
    )


def dispatch_public_command[**P](
    interaction: discord.Interaction,
    handler: Callable[Concatenate[InteractionContext, P], Awaitable[None]],
    *args: P.args,
    **kwargs: P.kwargs,
) -> Awaitable[None]:
    """Call `handler` for a slash command whose response is usually public.

    This affects only a deferred response.
    """
    dispatcher = _get_dispatcher(interaction)
    return dispatcher.dispatch_interaction(
        interaction, lambda context: handler(context, *args, **kwargs), public=True
    )


def dispatch_autocomplete(
    interaction: discord.Interaction, provider: SuggestionProvider, input_text: str
) -> Awaitable[list[Choice[str]]]:
    return _get_dispatcher(interaction).get_suggestions(interaction, provider, input_text)
