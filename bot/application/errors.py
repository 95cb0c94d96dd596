"""Errors raised by services."""

from rules.common.errors import UserError


class ObsoleteControlError(UserError):
    """A control's object no longer exists. Its button is disabled, if its card is public."""


class NotFoundError(ObsoleteControlError):
    """The referenced object does not exist at this table."""

    def __init__(self, object_name: str) -> None:
        super().__init__(
            f"That {object_name} is no longer at this table. /help shows what you can do here."
        )
        self.object_name = object_name


class NoCharacterError(UserError):
    """The caller needs an active character. The report has a button that opens /help."""


class DuplicateInteractionError(UserError):
    """An earlier delivery of this interaction already saved its change."""

    def __init__(self) -> None:
        super().__init__("That was already saved, so I haven't done it twice.")


class StaleStateError(UserError):
    """The interaction came from a card that no longer matches the stored state.

    The handler registered for the type of `view_model` displays the current state.
    """

    def __init__(self, message: str, view_model: object) -> None:
        super().__init__(message)
        self.view_model = view_model


class UnknownCategoryError(UserError):
    """The caller's table depends on the category of a thread, which has not been fetched."""
