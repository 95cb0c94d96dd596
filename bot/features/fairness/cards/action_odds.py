"""The card with an action's chance to hit and its expected damage."""

from bot.features.fairness.service.action_odds import ActionQuery
from bot.ui.components import Card, build_card, format_subtext
from bot.ui.widgets.lists import escape_and_truncate
from rules.dice.odds_formatting import format_decimal, format_probability
lazy from rules.combat.actions.odds import ActionOdds

_MAX_SUMMARY_LENGTH = 1000


def build_action_odds_card(query: ActionQuery, odds: ActionOdds) -> Card:
    title = t"**{query.action_name}** for **{query.character_name}**"
    if query.defence is not None:
        title += t", against defence {query.defence}"
    if query.advantage_mode:
        title += t", with {query.advantage_mode}"
    lines = []
    if odds.hit_probability is not None:
        lines.append(f"Hits: {format_probability(odds.hit_probability)}")
    if odds.critical_probability:
        lines.append(f"Critical: {format_probability(odds.critical_probability)}")
    has_damage = any(strike.damage for strike in query.strikes)
    if has_damage:
        lines.append(f"Expected damage: {format_decimal(odds.expected_damage)}")
    return build_card(
        title,
        f"## {lines[0]}",
        *lines[1:],
        format_subtext(escape_and_truncate(query.summary, _MAX_SUMMARY_LENGTH)),
        format_subtext("The damage is before any save or resistance." * has_damage),
    )
