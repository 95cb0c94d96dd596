"""Every command, autocomplete, component and modal, with its allowed roles and its setup.

Each `*_entries` module lists its own in `ENTRIES`.
Entries run on a `SimulatedEnvironment` or a loopback server:

    scenario = await create_scenario(server)
    action = await entry.prepare_action(scenario, await entry.setup(scenario))
    response = await action(scenario.members[entry.allowed_roles[0]])

An action may modify the state from its setup, so each needs a new scenario or a restored database.
"""

import sys

from bot.discovery import import_submodules
from tests.support.catalogue.scenario import create_scenario

ENTRIES_BY_AREA = {
    module.__name__.rpartition(".")[2].removesuffix("_entries"): module.ENTRIES
    for module in import_submodules(sys.modules[__name__])
    if module.__name__.endswith("_entries")
}
CATALOGUE = [entry for entries in ENTRIES_BY_AREA.values() for entry in entries]

__all__ = ["CATALOGUE", "ENTRIES_BY_AREA", "create_scenario"]
