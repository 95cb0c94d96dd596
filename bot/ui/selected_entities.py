"""Read the members, roles and channels chosen in an entity select."""

from typing import Any, cast

from bot.ui.channels import fetch_bot_permissions
from bot.ui.interaction_context import InteractionContext
from rules.common.errors import UserError
from rules.common.text import format_list
from rules.table.settings_changes import GmSelection, NamedId


def get_selected_gms(context: InteractionContext) -> GmSelection:
    users = _get_resolved_entities(context, "users")
    roles = _get_resolved_entities(context, "roles")
    if any(user.get("bot") for user in users.values()):
        raise UserError("A bot can't be a GM. Choose members, or a role.")
    return GmSelection(
        user_ids=tuple(
            sorted(int(entity_id) for entity_id in context.selected_values if entity_id in users)
        ),
        role_ids=tuple(
            sorted(int(entity_id) for entity_id in context.selected_values if entity_id in roles)
        ),
    )


def get_unmentionable_role_names(context: InteractionContext) -> list[str]:
    if context.interaction.app_permissions.mention_everyone:
        return []
    return [
        role_data["name"]
        for role_data in _get_resolved_entities(context, "roles").values()
        if not role_data["mentionable"]
    ]


def get_selected_role(context: InteractionContext) -> NamedId | None:
    return _get_first_selected(context, "roles")


async def fetch_selected_writable_channel(context: InteractionContext) -> NamedId | None:
    """Return the selected channel, if any. Raise `UserError` if the bot cannot post in it."""
    selected_channel = _get_first_selected(context, "channels")
    if selected_channel is None:
        return None
    permissions = await fetch_bot_permissions(context.interaction, selected_channel.id)
    required_permissions = {
        "View Channel": permissions.view_channel,
        "Send Messages": permissions.send_messages,
    }
    if missing_permissions := [
        name for name, is_granted in required_permissions.items() if not is_granted
    ]:
        raise UserError(
            f"I can't post in #{selected_channel.name}, so requests go where they did. Give me"
            f" {format_list(missing_permissions)} there, then choose it again."
        )
    return selected_channel


def _get_first_selected(context: InteractionContext, entity_type: str) -> NamedId | None:
    entities = _get_resolved_entities(context, entity_type)
    if not context.selected_values:
        return None
    entity_id = context.selected_values[0]
    return NamedId(int(entity_id), entities[entity_id]["name"])


def _get_resolved_entities(context: InteractionContext, entity_type: str) -> dict[str, Any]:
    return cast("dict[str, Any]", context.data.get("resolved", {}).get(entity_type, {}))
