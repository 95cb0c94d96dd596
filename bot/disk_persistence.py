"""Determine whether a file outlives a redeployment of the host or container."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

_PLATFORM_VARIABLES = frozenset(
    {
        "CONTAINER_APP_NAME",  # Azure Container Apps
        "DYNO",  # Heroku and Dokku
        "ECS_CONTAINER_METADATA_URI_V4",
        "FLY_APP_NAME",
        "K_SERVICE",  # Cloud Run
        "KOYEB_APP_NAME",
        "RAILWAY_ENVIRONMENT_NAME",
        "RAILWAY_PROJECT_ID",
        "RAILWAY_VOLUME_MOUNT_PATH",
        "RENDER",
    }
)
_CONTAINER_VARIABLES = frozenset({"KUBERNETES_SERVICE_HOST", "container"})
_CONTAINER_MARKER_PATHS = (Path("/.dockerenv"), Path("/run/.containerenv"))
_MOUNT_TABLE_PATH = Path("/proc/self/mountinfo")
_EPHEMERAL_FILESYSTEM_TYPES = frozenset({"overlay", "ramfs", "tmpfs"})


@dataclass(frozen=True, slots=True)
class Host:
    variables: Mapping[str, str]
    has_container_marker: bool
    mount_table: str
    """The text of /proc/self/mountinfo, or empty outside Linux."""

    @property
    def is_ephemeral_platform(self) -> bool:
        return not _PLATFORM_VARIABLES.isdisjoint(self.variables)

    @property
    def is_container(self) -> bool:
        return self.has_container_marker or not _CONTAINER_VARIABLES.isdisjoint(self.variables)

    def is_on_volume(self, path: Path) -> bool:
        """Return whether `path` is on persistent storage that is mounted into the host."""
        path = path.resolve()
        if volume := self.variables.get("RAILWAY_VOLUME_MOUNT_PATH"):
            return path.is_relative_to(Path(volume).resolve())
        if "DYNO" in self.variables and not self.has_container_marker:
            return False  # Heroku has no volumes. Dokku, which has them, runs in Docker.
        # A file that is mounted by itself does not count, because its WAL file would be lost.
        directory = PurePosixPath(path.parent.as_posix())
        is_persistent_by_mount_point = dict(map(_parse_mount, self.mount_table.splitlines()))
        for mount_point in (directory, *directory.parents):
            if mount_point in is_persistent_by_mount_point:
                return is_persistent_by_mount_point[mount_point]
        return False


def inspect_host() -> Host:
    return Host(
        os.environ,
        any(path.exists() for path in _CONTAINER_MARKER_PATHS),
        os.fsdecode(_MOUNT_TABLE_PATH.read_bytes()) if _MOUNT_TABLE_PATH.exists() else "",
    )


def _parse_mount(line: str) -> tuple[PurePosixPath, bool]:
    """Return the mount point of the mountinfo `line`, and whether it is a persistent volume."""
    mount_fields, _, filesystem_fields = line.partition(" - ")
    source_root, escaped_mount_point = mount_fields.split(" ")[3:5]
    mount_point = re.sub(r"\\([0-7]{3})", lambda match: chr(int(match[1], 8)), escaped_mount_point)
    is_ephemeral = (
        mount_point in ("/", "/tmp")  # noqa: S108 - compared, never opened
        or filesystem_fields.split(" ")[0] in _EPHEMERAL_FILESYSTEM_TYPES
        or "kubernetes.io~empty-dir" in source_root
    )
    return PurePosixPath(mount_point), not is_ephemeral
