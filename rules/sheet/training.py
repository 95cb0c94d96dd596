"""The training and ranks that a character's options and picks give to traits."""

from collections import defaultdict

from rules.common.text import normalize_name
from rules.game_system.system import GameSystem
from rules.sheet.model import TRAINED_RANK, Sheet
from rules.sheet.selections import iter_selections
from rules.sheet.terms import get_trained_traits, iter_available_picks


def get_rank_formula(system: GameSystem, rank: str) -> str:
    return system.file.scores.trained if rank == TRAINED_RANK else system.file.ranks[rank]


def index_training_formulas(system: GameSystem, sheet: Sheet) -> dict[str, list[str]]:
    """Return the formula of each rank that a trait holds, by trait. Only the highest applies."""
    formula_by_rank = {normalize_name(name): formula for name, formula in system.file.ranks.items()}
    profile, formulas = sheet.profile, defaultdict[str, list[str]](list)
    for trait in get_trained_traits(system, profile, sheet.level):
        formulas[trait].append(system.file.scores.trained)
    for _, _, option, levels, _ in iter_selections(system, profile, sheet.level):
        for level, ranks in {1: option.ranks, **option.ranks_at_level}.items():
            for rank, names in ranks.items():
                for trait in system.expand_names(names) if level <= len(levels) else ():
                    formulas[trait].append(formula_by_rank[normalize_name(rank)])
    for key, pick in iter_available_picks(system, profile, sheet.level):
        if pick.rank:
            for trait in profile.picks.get(key, ()):
                formulas[trait].append(formula_by_rank[normalize_name(pick.rank)])
    for trait, rank in sheet.ranks.items():
        formulas[trait].append(get_rank_formula(system, rank))
    return dict(formulas)
