"""Register handlers for routes and stale-state errors, and find the handler for a custom_id."""

import inspect
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from types import ModuleType
from typing import Any

from bot.application.caller import ChangedSheets
from bot.ui.interaction_context import InteractionContext
from bot.ui.route import SEPARATOR, Route, decode_arguments
from rules.common.errors import UserError

type Handler[*Arguments] = Callable[[InteractionContext, *Arguments], Awaitable[None]]
type AnyHandler = Callable[..., Awaitable[None]]


class UnknownRouteError(UserError):
    def __init__(self) -> None:
        super().__init__("That control doesn't work any more. Run its command again, or /help.")


@dataclass(frozen=True)
class RouteHandler:
    name: str
    is_modal: bool
    handler: AnyHandler

    @cached_property
    def argument_types(self) -> list[type]:
        """The annotations of the parameters after `context`."""
        parameters = inspect.signature(self.handler).parameters.values()
        return [parameter.annotation for parameter in parameters][1:]


@dataclass(frozen=True, slots=True)
class StaleStateHandler:
    view_model_type: type
    handler: AnyHandler


@dataclass(frozen=True, slots=True)
class ChangeListener:
    """Registers a handler that runs after any interaction that saved sheets at a table."""

    handler: Handler[int, ChangedSheets]


def handle_component[*Arguments](
    route: Route[*Arguments],
) -> Callable[[Handler[*Arguments]], RouteHandler]:
    """Register the handler for the buttons and selects of `route`."""
    return lambda handler: RouteHandler(route.name, False, handler)


def handle_modal[*Arguments](
    route: Route[*Arguments],
) -> Callable[[Handler[*Arguments]], RouteHandler]:
    """Register the handler for the modal that a component of `route` opens."""
    return lambda handler: RouteHandler(route.name, True, handler)


def handle_stale_state[ViewModel](
    view_model_type: type[ViewModel],
) -> Callable[[Handler[ViewModel, str]], StaleStateHandler]:
    """Register the handler for a `StaleStateError` that carries a `view_model_type`.

    The handler receives the current view model and the error's message.
    """
    return lambda handler: StaleStateHandler(view_model_type, handler)


class Router:
    """Collects the handlers that `modules` register."""

    def __init__(self, modules: Iterable[ModuleType]) -> None:
        self.routes: dict[tuple[str, bool], RouteHandler] = {}
        self.stale_state_handlers: dict[type, AnyHandler] = {}
        self.change_listeners: list[ChangeListener] = []
        for member in (member for module in modules for member in vars(module).values()):
            if isinstance(member, StaleStateHandler):
                self.stale_state_handlers[member.view_model_type] = member.handler
            elif isinstance(member, ChangeListener):
                self.change_listeners.append(member)
            elif isinstance(member, RouteHandler):
                self.add_route(member)

    def resolve_handler(
        self, custom_id: str, *, is_modal: bool = False
    ) -> tuple[AnyHandler, list[Any]]:
        """Return the handler for `custom_id` and its arguments, or raise `UnknownRouteError`."""
        name, *tokens = custom_id.split(SEPARATOR)
        try:
            route = self.routes[name, is_modal]
            return route.handler, decode_arguments(route.argument_types, tokens)
        except KeyError, ValueError, StopIteration:
            raise UnknownRouteError from None

    def add_route(self, route: RouteHandler) -> None:
        if self.routes.setdefault((route.name, route.is_modal), route) is not route:
            raise ValueError(f"duplicate handler for route {route.name!r}")
