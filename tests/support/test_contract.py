"""Tests that the contract checks used by every journey detect violations."""

import os

import pytest

from tests.support.cards import extract_pinged_ids
from tests.support.contract import CHOICES, MESSAGE, MODAL, MODAL_SUBMIT, find_violations

CALLBACK_PATH = "/interactions/1/token/callback"


def build_text(content):
    return {"type": 10, "content": content}


def build_row(*custom_ids, label="Go"):
    buttons = [
        {"type": 2, "style": 1, "label": label, "custom_id": custom_id} for custom_id in custom_ids
    ]
    return {"type": 1, "components": buttons}


def build_message(*components, **fields):
    data = {"flags": 1 << 15, "components": list(components), "allowed_mentions": {"parse": []}}
    return {"type": MESSAGE, "data": data | fields}


def build_modal(field_count):
    fields = [{"type": 4, "style": 1, "custom_id": str(index)} for index in range(field_count)]
    labels = [{"type": 18, "label": "Name", "component": field} for field in fields]
    return {"type": MODAL, "data": {"title": "Edit", "custom_id": "edit", "components": labels}}


def test_message_and_modal_at_limits_are_valid():
    assert not find_violations(
        "POST", CALLBACK_PATH, build_message(build_text("🎲" * 2000), build_row(*"abcd", "e" * 100))
    )
    assert not find_violations("POST", CALLBACK_PATH, build_modal(5))


@pytest.mark.parametrize(
    ("body", "expected_violation"),
    [
        (build_message(build_text("🎲" * 2000), build_text("!")), "4001 characters"),
        (build_message(*[build_text("a")] * 41), "41 components"),
        (build_message(build_row(*"abcdef")), "6 components"),
        (build_message(build_row("a"), build_row("a")), "repeated custom_id"),
        (build_message(build_row("a" * 101)), "custom_id has 101"),
        (build_message(build_row("a", label="x" * 81)), "label has 81"),
        (build_message(build_text("a"), allowed_mentions=None), "no explicit allowed_mentions"),
        (build_message(build_text("a"), allowed_mentions={"parse": ["everyone"]}), "@everyone"),
        (build_modal(6), "6 modal components"),
        ({"type": CHOICES, "data": {"choices": [{"name": "a", "value": "a"}] * 26}}, "26 auto"),
    ],
)
def test_request_over_limit_is_reported(body, expected_violation):
    assert expected_violation in "\n".join(find_violations("POST", CALLBACK_PATH, body))


@pytest.mark.skipif(not os.environ.get("DISCORD_OPENAPI"), reason="DISCORD_OPENAPI is not set")
@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("POST", CALLBACK_PATH, build_message(build_text("a"), tts="yes")),
        ("POST", CALLBACK_PATH, build_message({"type": 14, "spacing": 99})),
        ("PATCH", "/webhooks/1/token/messages/@original", build_message({"type": 99})["data"]),
        ("PUT", "/applications/1/commands", [{"name": "roll", "description": "Roll", "type": 99}]),
    ],
)
def test_schema_rejects_invalid_request_body(method, path, body):
    (violation,) = find_violations(method, path, body)
    assert "Discord's schema rejects" in violation


def test_modal_response_to_modal_submission_is_reported():
    assert (
        "response to a modal submission"
        in find_violations("POST", CALLBACK_PATH, build_modal(1), MODAL_SUBMIT)[0]
    )


def test_only_mentioned_and_allowed_ids_are_pinged():
    allowed_mentions = {"parse": [], "users": [1, 4], "roles": ["3"]}
    body = {
        "components": [build_text("<@1> <@2> <@&3> <@&4>")],
        "allowed_mentions": allowed_mentions,
    }
    assert extract_pinged_ids(body) == {1, 3}
