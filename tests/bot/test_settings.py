"""Tests for host settings and log redaction."""

import logging
import os

import psycopg
import pytest
from click.testing import CliRunner

from bot.cli import main
from bot.logging_setup import RedactingFormatter
from bot.settings import Settings, read_settings
from storage import schema
from storage.engines import parse_database_url
from storage.store import Store
from tests.support.store_jobs import increment_event_count


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.lower() in Settings.model_fields or name.startswith(("DYNO", "RAILWAY_")):
            monkeypatch.delenv(name)


def get_startup_error(**env):
    result = CliRunner().invoke(main, ["run"], env=env, catch_exceptions=False)
    assert result.exit_code == 1
    [line] = result.output.splitlines()
    return line


@pytest.mark.parametrize("token", ["", "  ", '""', "two words", "töken"])
def test_invalid_token_error_links_to_developer_portal(token):
    assert "discord.com/developers/applications" in get_startup_error(DISCORD_TOKEN=token)


@pytest.mark.parametrize(
    ("env", "cause"),
    [
        ({"DATABASE_URL": "statwright.db"}, "DATABASE_URL must look like"),
        ({"DATABASE_URL": "mysql://user:hunter2@127.0.0.1/db"}, "DATABASE_URL must look like"),
        ({"DATABASE_URL": "sqlite://"}, "DATABASE_URL must look like"),
        ({"DATABASE_URL": "postgres://user:hunter2@127.0.0.1:x/db"}, "DATABASE_URL must look like"),
        ({"DATABASE_URL": "postgres://user:a@hunter2@127.0.0.1/db"}, "Write that as %40"),
        ({"SHARD_COUNT": "two"}, "SHARD_COUNT is wrong"),
        ({"SHARD_COUNT": "0"}, "SHARD_COUNT is wrong"),
        ({"SHARD_COUNT": "2", "SHARD_IDS": "first"}, "SHARD_IDS is wrong"),
        ({"SHARD_COUNT": "2", "SHARD_IDS": "1,2"}, "from 0 to SHARD_COUNT - 1"),
        ({"SHARD_IDS": "0"}, "SHARD_IDS needs SHARD_COUNT"),
        (
            {"DYNO": "worker.1"},
            "wipes its disk, so every character would be lost. Set DATABASE_URL",
        ),
        ({"RAILWAY_PROJECT_ID": "1"}, "wipes its disk"),
        ({"RAILWAY_VOLUME_MOUNT_PATH": "/data"}, "statwright.db on your volume"),
    ],
)
def test_invalid_setting_prints_one_line_without_password(env, cause):
    line = get_startup_error(DISCORD_TOKEN="token", **env)
    assert cause in line
    assert "hunter2" not in line


@pytest.mark.parametrize(
    "file_bytes",
    [
        b"DISCORD_TOKEN=a.b-c\nSHARD_COUNT=4\nSHARD_IDS=1,3\nDATABASE_URL=",
        b"\xef\xbb\xbfDISCORD_TOKEN=a.b-c\r\n\r\nSHARD_COUNT=4\r\nSHARD_IDS=1, 3\r\n",
        b'  discord_token = "Bot a.b-c" # mine\nexport SHARD_COUNT=4\nSHARD_IDS=[3, 1]\nOTHER=1',
    ],
)
def test_env_file_accepts_common_formatting_variants(file_bytes, tmp_path):
    (tmp_path / ".env").write_bytes(file_bytes)
    settings = read_settings()
    assert (settings.require_token(), settings.shard_ids) == ("a.b-c", {1, 3})
    assert settings.database_url.endswith("statwright.db")


def test_non_utf8_env_file_reports_encoding(tmp_path):
    (tmp_path / ".env").write_text("DISCORD_TOKEN=abc", encoding="utf-16")
    assert "Save it as UTF-8" in get_startup_error()


def test_parse_url_accepts_postgres_scheme_and_home_path(monkeypatch, tmp_path):
    url = parse_database_url("postgres://user:p%40ss@127.0.0.1:5432/db?sslmode=require")
    assert (url.drivername, url.password) == ("postgresql+psycopg", "p@ss")
    assert url.query == {"sslmode": "require"}
    monkeypatch.setenv("HOME", str(tmp_path))
    assert parse_database_url("sqlite:///~/bot.db").database == str(tmp_path / "bot.db")


def test_secrets_in_exception_messages_are_redacted():
    secrets = ["bot.token", "hunter2", "aW50" * 40, "ab" * 30]
    error = ValueError("{} {} at /webhooks/1/{}/messages, row (1, \\x{})".format(*secrets))
    record = logging.makeLogRecord({"msg": "Failed", "exc_info": (ValueError, error, None)})
    line = RedactingFormatter(["bot.token", "hunter2", None]).format(record)
    assert line.endswith("[secret] [secret] at /webhooks/1/[secret]/messages, row (1, [secret])")


async def test_rejected_row_is_not_quoted_in_the_log(postgres_url):
    def save_invalid_row(tx):
        tx.save_row(schema.systems, {"table_id": 7, "digest": "d", "source": "private text\0"})

    store = Store(postgres_url)
    await store.open_database()
    try:
        with pytest.raises(psycopg.DataError) as error_info:
            await increment_event_count(store, 7, save_invalid_row)
    finally:
        await store.close_database()
    line = RedactingFormatter([]).format(logging.makeLogRecord({"msg": str(error_info.value)}))
    assert "cannot be converted to text" in line
    assert "private text" not in line
