"""The in-memory store of messages and attachments that a `Card` reads."""

import mimetypes
from collections import defaultdict

from tests.support.cards import EPHEMERAL, LOADING, Card, extract_pinged_ids
from tests.support.loopback import payloads


class MessageStore:
    def __init__(self, generate_id):
        self.base_url = None
        self._generate_id = generate_id
        self._channels = defaultdict(dict)
        self._original_bodies = {}
        self._files = {}
        self._edit_callbacks = defaultdict(list)

    def get_message(self, channel_id, message_id):
        return self._channels[channel_id].get(message_id)

    def get_pinged_ids(self, message_id):
        return extract_pinged_ids(self._original_bodies[message_id])

    def download_file(self, url):
        return self._files.get(url)

    def get_public_cards(self, channel_id):
        messages = self._channels[channel_id].values()
        return [Card(self, message) for message in messages if not message["flags"] & EPHEMERAL]

    def create_message(self, channel_id, body, files=(), interaction=None):
        message_id = self._generate_id()
        message = payloads.build_empty_message(message_id, channel_id)
        message["flags"] = body.get("flags") or 0
        if interaction:
            message["webhook_id"] = payloads.APPLICATION_ID
            message["interaction_metadata"] = {
                "id": interaction["id"],
                "type": interaction["type"],
                "user": interaction["member"]["user"],
                "authorizing_integration_owners": interaction["authorizing_integration_owners"],
            }
        self._original_bodies[message_id] = body
        return self._save_message(message, body, files)

    def edit_message(self, message, body, files=()):
        # An edit cannot change the ephemeral flag.
        flags = (message["flags"] | (body.get("flags") or 0) & ~EPHEMERAL) & ~LOADING
        changes = {"flags": flags, "edited_timestamp": payloads.get_timestamp()}
        edited_message = self._save_message(message | changes, body, files)
        for callback in self._edit_callbacks.pop(message["id"], ()):
            callback(edited_message)
        return edited_message

    def call_on_next_edit(self, message, callback):
        self._edit_callbacks[message["id"]].append(callback)

    def delete_message(self, message):
        del self._channels[int(message["channel_id"])][int(message["id"])]

    def clear_messages(self):
        self._channels.clear()
        self._original_bodies.clear()
        self._files.clear()
        self._edit_callbacks.clear()

    def store_attachment(self, name, content):
        attachment_id = self._generate_id()
        url = f"{self.base_url}/attachments/{attachment_id}"
        self._files[url] = content
        return {
            "id": str(attachment_id),
            "filename": name,
            "size": len(content),
            "url": url,
            "proxy_url": url,
            "content_type": mimetypes.guess_type(name)[0],
        }

    def _save_message(self, message, body, files):
        for key, empty_value in (("content", ""), ("embeds", []), ("components", [])):
            if key in body:
                message[key] = body[key] or empty_value
        if "attachments" in body:
            retained_ids = {str(attachment["id"]) for attachment in body["attachments"] or ()}
            message["attachments"] = [
                attachment
                for attachment in message["attachments"]
                if attachment["id"] in retained_ids
            ]
        message["attachments"] = message["attachments"] + [
            self.store_attachment(*file) for file in files
        ]
        self._channels[int(message["channel_id"])][int(message["id"])] = message
        return message
