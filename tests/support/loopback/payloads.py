"""Builders for Discord's JSON objects."""

import time
from datetime import UTC, datetime

DISCORD_EPOCH_MS = 1_420_070_400_000
APPLICATION_ID = "900000000000000001"
MANAGE_GUILD = 1 << 5
MAX_ATTACHMENT_BYTES = 10 * 2**20
# View, send, embed, attach, read history, use commands, send in threads.
DEFAULT_PERMISSIONS = sum(1 << bit for bit in (10, 11, 14, 15, 16, 31, 38))


class SnowflakeGenerator:
    """Generates strictly increasing IDs that encode the current time."""

    def __init__(self):
        self.clock_offset_seconds = 0
        self._last_id = 0

    def __call__(self):
        now_ms = int((time.time() + self.clock_offset_seconds) * 1000)
        timestamp_id = (now_ms - DISCORD_EPOCH_MS) << 22
        self._last_id = max(timestamp_id, self._last_id + 1)
        return self._last_id


def get_timestamp():
    return datetime.now(UTC).isoformat()


def build_user(user_id, name, *, bot=False):
    return {
        "id": str(user_id),
        "username": name.lower(),
        "global_name": name,
        "discriminator": "0",
        "avatar": None,
        "public_flags": 0,
        "bot": bot,
    }


BOT_USER = build_user(APPLICATION_ID, "Statwright", bot=True)
APPLICATION = {
    "id": APPLICATION_ID,
    "name": "Statwright",
    "description": "",
    "icon": None,
    "bot_public": True,
    "bot_require_code_grant": False,
    "owner": build_user(900000000000000002, "Host"),
    "verify_key": "",
    "flags": 0,
}


def build_member(user, role_ids=(), permissions=DEFAULT_PERMISSIONS):
    return {
        "user": user,
        "roles": [str(role_id) for role_id in role_ids],
        "permissions": str(permissions),
        "joined_at": "2024-01-01T00:00:00+00:00",
        "nick": None,
        "avatar": None,
        "pending": False,
        "deaf": False,
        "mute": False,
        "flags": 0,
    }


def build_role(role_id, name, permissions=0):
    return {
        "id": str(role_id),
        "name": name,
        "permissions": str(permissions),
        "position": 0,
        "color": 0,
        "colors": {"primary_color": 0},
        "hoist": False,
        "managed": False,
        "mentionable": True,
        "flags": 0,
    }


def build_channel(channel_id, guild_id, name):
    return {
        "id": str(channel_id),
        "guild_id": str(guild_id),
        "name": name,
        "type": 0,
        "position": 0,
        "parent_id": None,
        "nsfw": False,
        "permission_overwrites": [],
        "permissions": str(DEFAULT_PERMISSIONS),
    }


def build_guild(guild_id, name, channels, roles):
    return {
        "id": str(guild_id),
        "name": name,
        "unavailable": False,
        "owner_id": APPLICATION["owner"]["id"],
        "member_count": 1,
        "members": [build_member(BOT_USER)],
        "channels": channels,
        "roles": [build_role(guild_id, "@everyone", DEFAULT_PERMISSIONS), *roles],
        "threads": [],
        "emojis": [],
        "stickers": [],
        "features": [],
        "preferred_locale": "en-US",
    }


def build_empty_message(message_id, channel_id):
    return {
        "id": str(message_id),
        "channel_id": str(channel_id),
        "author": BOT_USER,
        "application_id": APPLICATION_ID,
        "type": 0,
        "flags": 0,
        "content": "",
        "embeds": [],
        "components": [],
        "attachments": [],
        "mentions": [],
        "mention_roles": [],
        "mention_everyone": False,
        "pinned": False,
        "tts": False,
        "timestamp": get_timestamp(),
        "edited_timestamp": None,
    }


def build_interaction(interaction_id, interaction_type, data, member, channel):
    guild_id = channel["guild_id"]
    return {
        "id": str(interaction_id),
        "token": f"token-{interaction_id}",
        "application_id": APPLICATION_ID,
        "version": 1,
        "type": interaction_type,
        "data": data,
        "member": member,
        "channel": channel,
        "channel_id": channel["id"],
        "guild": {"id": guild_id, "locale": "en-US", "features": []},
        "guild_id": guild_id,
        "guild_locale": "en-US",
        "locale": "en-US",
        "context": 0,
        "entitlements": [],
        "authorizing_integration_owners": {"0": guild_id},
        "app_permissions": str(DEFAULT_PERMISSIONS),
        "attachment_size_limit": MAX_ATTACHMENT_BYTES,
    }
