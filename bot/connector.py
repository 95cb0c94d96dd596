"""The connection pool for requests to Discord."""

import ssl
import sys
from contextlib import suppress
lazy import resource  # Not available on Windows.

import aiohttp
import certifi

_TARGET_DESCRIPTOR_LIMIT = 10_240
"""The highest soft limit that macOS accepts by default."""
_WINDOWS_SOCKET_LIMIT = 512
"""The limit of `select`, which the event loop uses there."""


def create_connector() -> aiohttp.TCPConnector:
    """Return a pool in which a burst queues for a socket instead of exhausting file descriptors."""
    # The database, the workers and the log need the other half.
    return aiohttp.TCPConnector(limit=_raise_descriptor_limit() // 2, ssl=create_ssl_context())


def create_ssl_context() -> ssl.SSLContext:
    ssl_context = ssl.create_default_context()
    # Some Python builds, such as python.org's for macOS, have no certificate store.
    ssl_context.load_verify_locations(certifi.where())
    return ssl_context


def _raise_descriptor_limit() -> int:
    """Raise the soft limit on file descriptors as far as needed and allowed, and return it."""
    if sys.platform == "win32":
        return _WINDOWS_SOCKET_LIMIT
    soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
    target_limit = min(hard_limit, _TARGET_DESCRIPTOR_LIMIT)
    if soft_limit < target_limit:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (target_limit, hard_limit))
            return target_limit
    return min(soft_limit, target_limit)
