"""Logging configuration. Secrets are redacted, because hosts may share their logs."""

import logging
import re
from collections.abc import Iterable

_SECRET_PATTERNS = (
    r"(?<=/)[\w-]{100,}",  # An interaction token in a URL.
    r"\\x[0-9a-f]{32,}",  # A seed in a row quoted by a PostgreSQL error.
    r"(?<=JSON data, line 1: ).+",  # PostgreSQL's excerpt of the rows of a failed write.
)


class RedactingFormatter(logging.Formatter):
    """Redacts secrets, which a library's error message can contain."""

    def __init__(self, secrets: Iterable[str | None]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s")
        escaped_secrets = [re.escape(secret) for secret in secrets if secret]
        self._secret_pattern = re.compile("|".join([*escaped_secrets, *_SECRET_PATTERNS]))

    def format(self, record: logging.LogRecord) -> str:
        return self._secret_pattern.sub("[secret]", super().format(record))


def configure_logging(secrets: Iterable[str | None]) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(RedactingFormatter(secrets))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("bot").setLevel(logging.INFO)
