"""The base class of errors that are shown to users."""


class UserError(Exception):
    """A rejected action, with a message that states the cause and the next step.

    The message is plain text and may quote user input, so the code that displays it must escape it.
    """
