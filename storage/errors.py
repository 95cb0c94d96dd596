"""Errors raised by the store."""

from rules.common.errors import UserError


class DatabaseUnavailableError(UserError):
    def __init__(self) -> None:
        super().__init__(
            "I can't use my database just now, so that is not confirmed. Everything confirmed"
            " earlier is safe. Try again in a minute, and tell the bot's host if it goes on."
        )
