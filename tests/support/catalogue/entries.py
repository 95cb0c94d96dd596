"""Catalogue entry types.

`prepare_action` returns an `Action` that any member can attempt from any channel.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from tests.support.cards import STRING_SELECT, Modal, walk_components
from tests.support.catalogue.scenario import OWNER

_DISCORD_ID_PATTERN = re.compile(r"\d{17,}")


async def skip_setup(_scenario):
    return None


@dataclass
class CatalogueEntry:
    name: str
    allowed_roles: tuple[str, ...]
    """The roles for which the action succeeds. All other roles are rejected."""
    setup: Callable = skip_setup
    """Creates the required state in a `Scenario` and returns the card that has the component."""
    allows_cross_table: bool = field(default=False, kw_only=True)

    def __str__(self):
        return f"{self.key} ({self.setup.__name__})"


@dataclass
class Action:
    callback: Callable
    references_object: bool

    def __call__(self, member):
        return self.callback(member)


@dataclass
class CommandEntry(CatalogueEntry):
    options: dict = field(default_factory=dict)
    """Option values. `OWNER` is replaced by the scenario's owner."""

    @property
    def key(self):
        return self.name

    async def prepare_action(self, scenario, _card):
        def run_command(member):
            owner = scenario.owner.copy_for_channel(member.channel)
            options = {
                key: owner if value is OWNER else value for key, value in self.options.items()
            }
            return member.run_command(self.name, **options)

        return Action(run_command, "character" in self.options)


@dataclass
class AutocompleteEntry(CatalogueEntry):
    """An autocomplete request, which succeeds if a choice contains `expected_text`."""

    option: str = "character"
    expected_text: str = "Mira"
    other_options: dict = field(default_factory=dict)
    input_text: str = ""

    @property
    def key(self):
        return f"{self.name} {self.option}:"

    async def prepare_action(self, _scenario, _card):
        def get_suggestions(member):
            return member.get_suggestions(
                self.name, self.option, self.input_text, **self.other_options
            )

        return Action(
            get_suggestions, self.option == "character" or "character" in self.other_options
        )


@dataclass
class ComponentEntry(CatalogueEntry):
    """A button or a select. If `values` is None, a select sends its first unselected options."""

    values: list | None = None
    derived_from: tuple[str | None, str] | None = None
    """For a component that is not on the card: the route of one that is, and a custom_id template
    to format with that component's arguments.
    """

    @property
    def key(self):
        return self.name

    async def prepare_action(self, _scenario, card):
        custom_id, values = self._find_component(card)

        def send_component(member):
            return member.send_component(
                custom_id, source_card=_get_visible_card(card, member), values=values
            )

        return Action(send_component, bool(_DISCORD_ID_PATTERN.search(f"{custom_id} {values}")))

    def _find_component(self, card):
        route, template = self.derived_from or (self.name, None)
        if route is None:
            return template, self.values
        components = [
            candidate
            for candidate in walk_components(card.payload["components"])
            if "custom_id" in candidate
        ]
        matches = [
            candidate for candidate in components if candidate["custom_id"].split(":")[0] == route
        ]
        assert matches, f"No component with route {route} on\n{card!r}"
        component = min(matches, key=lambda candidate: candidate.get("disabled", False))
        if template:
            return template.format(*component["custom_id"].split(":")[1:]), self.values
        if self.values is None and component["type"] == STRING_SELECT:
            sorted_options = sorted(
                component["options"], key=lambda option: option.get("default", False)
            )
            return component["custom_id"], [
                option["value"] for option in sorted_options[: component["min_values"]]
            ]
        return component["custom_id"], self.values


@dataclass
class ModalEntry(ComponentEntry):
    """The submission of a modal that a member with an allowed role opened."""

    field_values: dict = field(default_factory=dict, kw_only=True)

    @property
    def key(self):
        return f"{self.name} form"

    async def prepare_action(self, scenario, card):
        open_action = await super().prepare_action(scenario, card)
        modal = await open_action(scenario.members[self.allowed_roles[0]])
        assert isinstance(modal, Modal), f"{self} did not open:\n{modal!r}"

        def submit_modal(member):
            return member.submit_modal(
                Modal(modal.payload, member.channel.id, _get_visible_card(card, member)),
                self.field_values,
            )

        return Action(submit_modal, open_action.references_object)


def build_modal_entries(name, allowed_roles, setup, field_values, **entry_options):
    """Return the entries for a component and for the modal that it opens."""
    return [
        ComponentEntry(name, allowed_roles, setup, **entry_options),
        ModalEntry(name, allowed_roles, setup, field_values=field_values, **entry_options),
    ]


def _get_visible_card(card, member):
    """Return `card` if `member` can see it, or None so that only the custom_id is sent."""
    is_visible = (
        not card.is_ephemeral
        or int(card.payload["interaction_metadata"]["user"]["id"]) == member.id
    )
    return card if is_visible and card.channel_id == member.channel.id else None
