"""Cache the labels of opened modals, because a submission has only keys and option values."""

from collections.abc import Sequence
from dataclasses import dataclass

from cachetools import TTLCache

from bot.ui.modals import Modal, ModalValues

_TTL_SECONDS = 60 * 60


@dataclass(frozen=True, slots=True)
class _FieldLabels:
    label: str
    option_labels: dict[str, str]


class ModalLabelCache:
    """Best effort: after a restart or expiry, keys and option values serve as labels."""

    def __init__(self) -> None:
        self._fields_by_modal: TTLCache[tuple[int, str], dict[str, _FieldLabels]] = TTLCache(
            1000, _TTL_SECONDS
        )

    def store_labels(self, user_id: int, custom_id: str, modal: Modal) -> None:
        self._fields_by_modal[user_id, custom_id] = {
            field["custom_id"]: _FieldLabels(
                component["label"],
                {option["value"]: option["label"] for option in field.get("options", ())},
            )
            for component in modal.components
            if (field := component.get("component"))
        }

    def apply_labels(
        self, user_id: int, custom_id: str, modal_values: ModalValues
    ) -> list[tuple[str, Sequence[str]]]:
        """Return each field's label and values, as `user_id` saw them in the modal `custom_id`."""
        fields = self._fields_by_modal.get((user_id, custom_id), {})
        labelled_values: list[tuple[str, Sequence[str]]] = []
        for key, values in modal_values.items():
            field = fields.get(key) or _FieldLabels(key, {})
            labels = [field.option_labels.get(value, value) for value in values]
            labelled_values.append((field.label, labels))
        return labelled_values
