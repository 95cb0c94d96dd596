"""Tests for echoing a modal's submitted values under their labels."""

import pytest

from bot.ui.components import build_option
from bot.ui.modals import Modal, build_choice_field, build_text_field
from bot.ui.route import Route
from bot.ui.router import handle_component, handle_modal
from rules.common.errors import UserError

ROUTE = Route[()]("test.modal")


@pytest.fixture
def register_single_use_modal(environment):
    """Return a function that registers a modal which rejects every submission and opens once."""
    opened_modals = []

    @handle_component(ROUTE)
    async def open_modal(context):
        if opened_modals:
            raise UserError("The modal is closed.")
        options = [build_option("Goblin", 7), build_option("Orc", 8)]
        fields = [
            build_text_field("Damage dealt", key="amount"),
            build_choice_field("Target", options, key="target_id"),
        ]
        opened_modals.append(Modal("Attack", fields))
        await context.open_modal(opened_modals[0])

    @handle_modal(ROUTE)
    async def reject_submission(_context):
        raise UserError("The submission is invalid.")

    def register_handlers():
        for handler in (open_modal, reject_submission):
            environment.bot.dispatcher.router.add_route(handler)

    return register_handlers


async def submit_rejected_values(member):
    modal = await member.send_component(ROUTE())
    return await member.submit_modal(modal, {"Damage dealt": "7", "Target": "Goblin"})


async def test_echo_shows_field_and_option_labels(register_single_use_modal, alice):
    register_single_use_modal()
    echo = await alice.click_button(await submit_rejected_values(alice), "Fix")
    assert "**Damage dealt:** 7\n**Target:** Goblin" in echo


async def test_echo_shows_keys_after_restart(environment, register_single_use_modal, alice):
    register_single_use_modal()
    error_card = await submit_rejected_values(alice)
    await environment.restart_bot()
    register_single_use_modal()
    assert "**amount:** 7" in await alice.click_button(error_card, "Fix")
