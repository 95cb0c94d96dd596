"""Member actions on cards and modals, shared by the simulator and the loopback server."""

from abc import ABC, abstractmethod

from tests.support.cards import BUTTON, STRING_SELECT, Card, Modal, find_item, walk_components
from tests.support.contract import COMPONENT, MODAL_SUBMIT


class MemberDriver(ABC):
    """Sends interactions as one member.

    Each action returns the bot's direct response: the updated card, a new card or a modal.
    """

    def __init__(self, user_id, name, channel):
        self.id = user_id
        self.name = name
        self.mention = f"<@{user_id}>"
        self.channel = channel

    async def click_button(self, card, label, *, index=None):
        """Click the button `label`. `index` is zero-based among buttons with the same label."""
        __tracebackhide__ = True
        return await self.send_component(
            self._require_visible_card(card).get_button(label, index)["custom_id"], source_card=card
        )

    async def select_options(self, card, placeholder, *choices):
        """Select `choices` (option labels, members, roles or channels) in `placeholder`."""
        __tracebackhide__ = True
        select = self._require_visible_card(card).get_select(placeholder)
        if not select.get("min_values", 1) <= len(choices) <= select.get("max_values", 1):
            raise AssertionError(f"{placeholder!r} does not take {len(choices)} choices\n{card!r}")
        if select["type"] == STRING_SELECT:
            choices = [
                find_item(label, select["options"], "label", card)["value"] for label in choices
            ]
        return await self.send_component(select["custom_id"], source_card=card, values=choices)

    async def send_component(self, custom_id, *, source_card=None, values=None):
        """Send a component interaction for `custom_id`, whether or not a card has that component.

        `source_card` defaults to an empty ephemeral card in this channel.
        """
        __tracebackhide__ = True
        card = source_card or self._create_empty_card()
        types_by_custom_id = {
            component.get("custom_id"): component["type"]
            for component in walk_components(card.payload["components"])
        }
        component_type = types_by_custom_id.get(
            custom_id, BUTTON if values is None else STRING_SELECT
        )
        data = {"custom_id": custom_id, "component_type": component_type}
        if values is not None:
            resolved = {}
            data["values"] = [
                value if isinstance(value, str) else self._resolve_entity(value, resolved)
                for value in values
            ]
            if resolved:
                data["resolved"] = resolved
        return await self._send_interaction(COMPONENT, data, card.channel_id, card)

    async def submit_modal(self, modal, values=None):
        """Submit `modal` with `values`, keyed by label. Omitted fields stay prefilled."""
        __tracebackhide__ = True
        if not isinstance(modal, Modal):
            raise AssertionError(f"Expected a modal, not\n{modal!r}")
        resolved = {}
        components = modal.build_submission(
            values or {}, lambda entity: self._resolve_entity(entity, resolved)
        )
        data = {"custom_id": modal.custom_id, "components": components, "resolved": resolved}
        return await self._send_interaction(MODAL_SUBMIT, data, modal.channel_id, modal.source_card)

    def _require_visible_card(self, card):
        __tracebackhide__ = True
        if not isinstance(card, Card):
            raise AssertionError(f"Expected a card, not\n{card!r}")
        if card.is_ephemeral and int(card.payload["interaction_metadata"]["user"]["id"]) != self.id:
            raise AssertionError(f"{self.name} cannot see\n{card!r}")
        return card

    @abstractmethod
    async def _send_interaction(self, interaction_type, data, channel_id, card):
        """Deliver an interaction and return its response."""

    @abstractmethod
    def _resolve_entity(self, entity, resolved):
        """Add `entity` (a member, role, channel or (name, bytes) file) to `resolved`; return its
        ID.
        """

    @abstractmethod
    def _create_empty_card(self):
        """Create an empty ephemeral message from the bot to this member."""

    def __repr__(self):
        return f"<{self.name}>"
