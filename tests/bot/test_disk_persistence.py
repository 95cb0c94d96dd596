"""Tests that SQLite is refused on ephemeral disks and accepted on volumes."""

import sys

import pytest

from bot.disk_persistence import Host, inspect_host
from bot.settings import Settings
from rules.common.errors import UserError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The hosts run Linux")

MOUNT_TABLE = r"""1 0 0:1 / / rw - overlay overlay rw
2 1 8:1 /var/lib/dokku/data/storage/bot /app/storage rw shared:1 - ext4 /dev/sda1 rw
3 1 8:2 / /my\040data rw - xfs /dev/sdb rw
4 2 0:2 / /app/storage/cache rw - tmpfs tmpfs rw
5 1 8:1 /pods/1/volumes/kubernetes.io~empty-dir/work /work rw - ext4 /dev/sda1 rw
6 1 8:1 /srv/bot.db /app/bot.db rw - ext4 /dev/sda1 rw
7 1 8:1 /var/lib/docker/volumes/home/_data /home/mounted rw - ext4 /dev/sda1 rw"""


def check_database(url, variables, *, has_container_marker=True):
    settings = Settings(_env_file=None, **({"database_url": url} if url else {}))
    settings.require_persistent_database(Host(variables, has_container_marker, MOUNT_TABLE))


@pytest.mark.parametrize("variable", ["DYNO", "RENDER", "FLY_APP_NAME", "K_SERVICE"])
def test_ephemeral_platform_requires_postgres_or_volume(variable):
    variables = {variable: "1"}
    check_database("postgres://user@127.0.0.1/db", variables)
    for path in ("/app/storage/bot.db", "/my data/statwright/bot.db"):
        check_database(f"sqlite:///{path}", variables)
    for path in ("/app/bot.db", "/app/storage/../x.db", "/app/storage/cache/x.db", "/srv/x.db"):
        with pytest.raises(UserError, match="wipes its disk"):
            check_database(f"sqlite:///{path}", variables)


def test_heroku_has_no_volumes():
    with pytest.raises(UserError, match="wipes its disk"):
        check_database("sqlite:////app/storage/bot.db", {"DYNO": "1"}, has_container_marker=False)


def test_railway_volume_is_identified_by_variable():
    variables = {"RAILWAY_VOLUME_MOUNT_PATH": "/data"}
    check_database("sqlite:////data/bot.db", variables)
    with pytest.raises(UserError, match=r"sqlite:////data/statwright\.db"):
        check_database("sqlite:////data/../bot.db", variables)


def test_default_path_in_container_requires_volume(monkeypatch):
    monkeypatch.delenv("DATABASE_URL", raising=False)
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    monkeypatch.setenv("HOME", "/home/unmounted")
    with pytest.raises(UserError, match="inside this container"):
        check_database(None, {})
    check_database(None, {}, has_container_marker=False)
    check_database("sqlite:////app/chosen.db", {})
    monkeypatch.setenv("HOME", "/home/mounted")
    check_database(None, {})


def test_real_mount_table_is_parsed(tmp_path):
    assert not inspect_host().is_on_volume(tmp_path.parents[-1] / "bot.db")
