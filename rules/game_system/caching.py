"""Cache a function's results on the game system that they derive from."""

from collections.abc import Callable
from functools import lru_cache, partial, wraps
from typing import Concatenate

from rules.game_system.system import GameSystem

_MAX_RESULTS_PER_FUNCTION = 256


def cache_per_system[**P, T](
    function: Callable[Concatenate[GameSystem, P], T],
) -> Callable[Concatenate[GameSystem, P], T]:
    """Keep results for as long as their system, so that other systems do not evict them."""

    @wraps(function)
    def get_result(system: GameSystem, /, *args: P.args, **kwargs: P.kwargs) -> T:
        caches = system.function_caches
        if function not in caches:
            caches[function] = lru_cache(_MAX_RESULTS_PER_FUNCTION)(partial(function, system))
        result: T = caches[function](*args, **kwargs)
        return result

    return get_result
