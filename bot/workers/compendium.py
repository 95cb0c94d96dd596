"""Load the compendium before the first interaction, which would otherwise wait for it."""

import logging

from bot.workers.pool import WorkerPool
from rules.common.errors import UserError
from rules.game_system.compendium.catalogues import COMPENDIUM, convert_catalogues
from rules.game_system.loader import load_bundled_systems

log = logging.getLogger(__name__)

_TIMEOUT_SECONDS = 30


async def preload_compendium() -> None:
    """Convert the entries in a temporary worker, so that their package takes no memory here."""
    load_bundled_systems()
    workers = WorkerPool(process_count=1, timeout_seconds=_TIMEOUT_SECONDS)
    try:
        COMPENDIUM.adopt_catalogues(await workers.run_job(convert_catalogues))
    except UserError as error:
        log.warning("The compendium will load on first use, because its worker failed: %s", error)
    finally:
        await workers.close_pool()
