"""Host settings, read from the environment or `.env` and documented in `.env.example`."""

import re
from typing import Annotated

from platformdirs import user_data_path
from pydantic import BeforeValidator, Field, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from bot.disk_persistence import Host
from rules.common.errors import UserError
from storage.engines import get_sqlite_path, parse_database_url

TOKEN_INSTRUCTIONS = (
    "Open https://discord.com/developers/applications, choose or create your application, and"
    " press Reset Token on its Bot page. Put it in a file called .env, as DISCORD_TOKEN=your-token"
)


def _get_default_database_url() -> str:
    return f"sqlite:///{user_data_path('statwright', appauthor=False) / 'statwright.db'}"


def _strip_quotes(text: str) -> str:
    """Strip the whitespace and quotes that hosting dashboards preserve in a pasted value."""
    return text.strip().strip("'\"")


def _split_list(text: str) -> list[str]:
    return _strip_quotes(text).strip("[]").replace(",", " ").split()


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_file=".env", env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore"
    )

    discord_token: Annotated[str, BeforeValidator(_strip_quotes)] = Field(default="", repr=False)
    database_url: Annotated[str, BeforeValidator(_strip_quotes)] = Field(
        default_factory=_get_default_database_url, repr=False
    )
    new_application_id: int | None = None
    shard_count: Annotated[int, Field(ge=1)] | None = None
    shard_ids: Annotated[set[int], NoDecode, BeforeValidator(_split_list)] = Field(
        default_factory=set, validate_default=False
    )

    def require_token(self) -> str:
        token = self.discord_token.removeprefix("Bot ")
        if not token:
            raise UserError(f"DISCORD_TOKEN is not set. {TOKEN_INSTRUCTIONS}")
        if not re.fullmatch(r"[!-~]+", token):
            raise UserError(f"DISCORD_TOKEN has characters that no token has. {TOKEN_INSTRUCTIONS}")
        return token

    def require_persistent_database(self, host: Host) -> None:
        """Raise `UserError` if the database is an SQLite file that `host` would discard."""
        path = get_sqlite_path(parse_database_url(self.database_url))
        if path is None or host.is_on_volume(path):
            return
        volume = host.variables.get("RAILWAY_VOLUME_MOUNT_PATH", "/path/to/volume")
        advice = (
            "Set DATABASE_URL to a PostgreSQL database,"
            f" or to sqlite:///{volume}/statwright.db on your volume."
        )
        if host.is_ephemeral_platform:
            raise UserError(f"This host wipes its disk, so every character would be lost. {advice}")
        # A long-lived container is indistinguishable from a disposable one, so trust a chosen path.
        is_default_path = not (
            "database_url" in self.model_fields_set or "XDG_DATA_HOME" in host.variables
        )
        if host.is_container and is_default_path:
            raise UserError(
                f"{path} is inside this container, so replacing the container would lose every"
                f" character. {advice}"
            )


def read_settings() -> Settings:
    try:
        settings = Settings()
    except ValidationError as error:
        first_error = error.errors()[0]
        name = str(first_error["loc"][0]).upper()
        raise UserError(f"{name} is wrong: {first_error['msg']}. See .env.example.") from None
    except UnicodeDecodeError:
        raise UserError("I can't read .env. Save it as UTF-8 text.") from None
    except OSError as error:
        raise UserError(f"I can't read .env: {error.strerror}.") from None
    if not all(0 <= shard_id < (settings.shard_count or 0) for shard_id in settings.shard_ids):
        raise UserError("SHARD_IDS needs SHARD_COUNT, and each id runs from 0 to SHARD_COUNT - 1.")
    return settings
