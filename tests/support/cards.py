"""Read messages and modals from Discord's JSON payloads as a player sees them."""

import copy
import re

BUTTON, STRING_SELECT, TEXT_INPUT, TEXT_DISPLAY, LABEL = 2, 3, 4, 10, 18
FILE_UPLOAD, RADIO_GROUP, CHECKBOX_GROUP, CHECKBOX = 19, 21, 22, 23
ENTITY_SELECT_TYPES = (5, 6, 7, 8)
SELECT_TYPES = (STRING_SELECT, *ENTITY_SELECT_TYPES)
EPHEMERAL, LOADING, COMPONENTS_V2 = 1 << 6, 1 << 7, 1 << 15


def walk_components(components):
    """Yield every component in the tree `components`, in reading order."""
    for component in components or ():
        yield component
        yield from walk_components(component.get("components"))
        for key in ("accessory", "component"):
            if key in component:
                yield from walk_components([component[key]])


def extract_text(message):
    lines = [message.get("content")]
    for embed in message.get("embeds") or ():
        lines += [embed.get("title"), embed.get("description")]
        lines += [f"{field['name']}: {field['value']}" for field in embed.get("fields", ())]
    lines += [component.get("content") for component in walk_components(message.get("components"))]
    return "\n".join(filter(None, lines)).replace("\u00a0", " ")


def extract_pinged_ids(body):
    """Return the IDs that the message `body` mentions and that its `allowed_mentions` permits."""
    allowed_mentions = body.get("allowed_mentions") or {"parse": ["users", "roles"]}
    pinged_ids = set()
    for is_role, target_id in re.findall(r"<@!?(&?)(\d+)>", extract_text(body)):
        mention_type = "roles" if is_role else "users"
        if mention_type in allowed_mentions.get("parse", ()) or target_id in map(
            str, allowed_mentions.get(mention_type, ())
        ):
            pinged_ids.add(int(target_id))
    return pinged_ids


def find_item(name, items, key, context, index=None):
    """Return the item whose `key` equals `name`, or else the only one whose `key` contains it.

    `index` selects among several matches. `context` is included in the failure message.
    """
    __tracebackhide__ = True
    matches = [item for item in items if item.get(key) == name] or [
        item for item in items if name in (item.get(key) or "")
    ]
    if index is not None:
        matches = matches[index:][:1]
    if len(matches) != 1:
        item_names = [item.get(key) for item in items]
        raise AssertionError(f"{name!r} matches {len(matches)} of {item_names} in\n{context!r}")
    return matches[0]


class Card:
    """A live reference to one message, which reflects later edits.

    `store` is the simulated Discord. It provides `get_message(channel_id, message_id)` (None after
    deletion), `get_pinged_ids(message_id)` and `download_file(url)`.
    """

    def __init__(self, store, message):
        self.id = int(message["id"])
        self.channel_id = int(message["channel_id"])
        self._store = store
        self._cached_payload = message
        self._is_frozen = False

    @property
    def payload(self):
        if not self._is_frozen:
            self._cached_payload = (
                self._store.get_message(self.channel_id, self.id) or self._cached_payload
            )
        return self._cached_payload

    def take_snapshot(self):
        """Return a copy that ignores later edits, to simulate a stale card."""
        snapshot = Card(self._store, copy.deepcopy(self.payload))
        snapshot._is_frozen = True
        return snapshot

    @property
    def is_deleted(self):
        return self._store.get_message(self.channel_id, self.id) is None

    @property
    def text(self):
        return extract_text(self.payload)

    @property
    def is_ephemeral(self):
        return bool(self.payload.get("flags", 0) & EPHEMERAL)

    @property
    def pinged_ids(self):
        """The user and role IDs notified when the message was sent. Edits do not notify."""
        return self._store.get_pinged_ids(self.id)

    @property
    def files(self):
        return {
            file["filename"]: self._store.download_file(file["url"])
            for file in self.payload["attachments"]
        }

    @property
    def button_labels(self):
        """The labels of the enabled buttons."""
        return [button.get("label") for button in self._get_components(BUTTON)]

    @property
    def disabled_button_labels(self):
        return [button.get("label") for button in self._get_components(BUTTON, disabled=True)]

    @property
    def select_placeholders(self):
        """The placeholders of the enabled selects."""
        return [select.get("placeholder") for select in self._get_components(*SELECT_TYPES)]

    @property
    def custom_ids(self):
        return [
            component["custom_id"]
            for component in walk_components(self.payload["components"])
            if "custom_id" in component
        ]

    def get_option_labels(self, placeholder=""):
        return [option["label"] for option in self.get_select(placeholder)["options"]]

    def get_button(self, label, index=None):
        __tracebackhide__ = True
        return find_item(label, self._get_components(BUTTON), "label", self, index)

    def get_select(self, placeholder):
        __tracebackhide__ = True
        return find_item(placeholder, self._get_components(*SELECT_TYPES), "placeholder", self)

    def _get_components(self, *types, disabled=False):
        return [
            component
            for component in walk_components(self.payload["components"])
            if component["type"] in types and component.get("disabled", False) == disabled
        ]

    def __contains__(self, text):
        return text in self.text

    def __eq__(self, other):
        return isinstance(other, Card) and self.id == other.id

    def __hash__(self):
        return hash(self.id)

    def __repr__(self):
        components = [f"[{label}]" for label in self.button_labels] + [
            f"<{placeholder}>" for placeholder in self.select_placeholders
        ]
        visibility = "private" if self.is_ephemeral else "public"
        return f"--- {visibility} card ---\n{self.text}\n{' '.join(components)}"


class Modal:
    """A modal, with the channel and the card (if any) that it was opened from."""

    def __init__(self, payload, channel_id, source_card):
        self.payload = payload
        self.channel_id = channel_id
        self.source_card = source_card
        self.title = payload["title"]
        self.custom_id = payload["custom_id"]
        self.text = extract_text(payload)
        self._label_components = [
            component for component in payload["components"] if component["type"] == LABEL
        ]

    @property
    def values(self):
        """The prefilled value of each field, by label.

        Multiple selected options are comma-separated.
        """
        return {
            component["label"]: component["component"].get("value")
            or ", ".join(option["label"] for option in _get_default_options(component["component"]))
            for component in self._label_components
        }

    @property
    def unselected_labels(self):
        """The labels of the required option fields that have no default selection."""
        return [
            component["label"]
            for component in self._label_components
            if "options" in (field := component["component"])
            and field.get("required", True)
            and not _get_default_options(field)
        ]

    def get_option_labels(self, label):
        component = find_item(label, self._label_components, "label", self)
        return [option["label"] for option in component["component"]["options"]]

    def build_submission(self, values, resolve_entity):
        """Return the components that Discord submits for `values`.

        `resolve_entity` returns the ID of a member, role or file.
        """
        __tracebackhide__ = True
        values_by_label = {
            find_item(label, self._label_components, "label", self)["label"]: value
            for label, value in values.items()
        }
        return [
            {
                "type": LABEL,
                "component": self._build_field(
                    component, values_by_label.get(component["label"]), resolve_entity
                ),
            }
            for component in self._label_components
        ]

    def _build_field(self, component, input_value, resolve_entity):
        __tracebackhide__ = True
        field = component["component"]
        submitted_field = {"type": field["type"], "custom_id": field["custom_id"]}
        if field["type"] == CHECKBOX:
            return submitted_field | {
                "value": field.get("default", False) if input_value is None else input_value
            }
        if field["type"] == TEXT_INPUT:
            value = field.get("value") or "" if input_value is None else input_value
            max_length = field.get("max_length") or 4000
        else:
            value = self._get_selected_values(field, input_value, resolve_entity)
            max_length = field.get("max_values") or (10 if field["type"] == CHECKBOX_GROUP else 1)
        if len(value) > max_length or (not value and field.get("required", True)):
            raise AssertionError(
                f"Discord would not accept {value!r} as {component['label']}\n{self!r}"
            )
        if field["type"] == RADIO_GROUP:
            return submitted_field | {"value": value[0] if value else None}
        return submitted_field | {"value" if field["type"] == TEXT_INPUT else "values": value}

    def _get_selected_values(self, field, input_value, resolve_entity):
        if input_value is None:
            default_ids = [str(entity["id"]) for entity in field.get("default_values", ())]
            return default_ids or [option["value"] for option in _get_default_options(field)]
        selections = input_value if isinstance(input_value, list) else [input_value]
        if "options" in field:
            return [
                find_item(label, field["options"], "label", self)["value"] for label in selections
            ]
        return [resolve_entity(entity) for entity in selections]

    def __repr__(self):
        return f"--- modal {self.title!r} ---\n{self.values}"


def _get_default_options(field):
    return [option for option in field.get("options", ()) if option.get("default")]
