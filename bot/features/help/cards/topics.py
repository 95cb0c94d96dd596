"""Short instructions for common tasks, offered by role."""

from dataclasses import dataclass
from enum import Enum, auto

from bot.features.help import routes
from bot.features.help.service import HelpViewModel
from bot.ui.components import (
    Card,
    Component,
    build_button,
    build_button_rows,
    build_card,
    build_option,
    build_select,
)
from bot.ui.shared_routes import SHOW_HELP


class Audience(Enum):
    EVERYONE = auto()
    GM = auto()
    MANAGER = auto()


@dataclass(frozen=True, slots=True)
class Topic:
    title: str
    paragraphs: tuple[str, ...]
    audience: Audience = Audience.EVERYONE
    needs_server: bool = False


TOPICS = frozendict(
    rolls=Topic(
        "Roll dice",
        (
            "`/check` rolls a stat or skill by the game's rule. Its `edge` gives advantage.",
            "`/roll` takes any dice, such as `2d6+3` or `d20+str`. Its `visibility` hides a roll.",
            "`/odds` gives the exact chances. `/random` rolls on a table, if the game has any.",
        ),
    ),
    tracking=Topic(
        "Track damage and supplies",
        (
            "`/track` changes any resource: `-4` loses, `+1d6` gains and `=10` sets.",
            "`/counter add` makes one of your own, such as arrows.",
            "Made a slip? Press **Undo** on its card.",
        ),
    ),
    inventory=Topic(
        "Get items and spells",
        (
            (
                "`/item add` takes one from the game's list, or any name. Armour counts after"
                " `/item equip`."
            ),
            "`/spell add` learns a spell, `/spell prepare` readies it and `/use` casts it.",
            "`/lookup` shows the full text of either.",
        ),
    ),
    fights=Topic(
        "Fight",
        (
            "`/initiative` shows the fight. Press **Join**, and you are pinged on your turn.",
            "Pick an action on your turn's card, or with `/use`. `/action add` saves your own.",
            "`/condition add` marks someone as poisoned, prone or anything else.",
        ),
        needs_server=True,
    ),
    character=Topic(
        "Change or print a character",
        (
            "`/character edit` changes text at once. A change of numbers waits for the GM.",
            "`/character portrait` adds a picture, and `/character export` makes a PDF.",
            "`/character enter` copies one from paper, and `/character import` from a file.",
        ),
    ),
    records=Topic(
        "Check the rules, dice or my data",
        (
            "`/system show` explains the game, and `/party` shows who is playing.",
            "`/dice log` lists past rolls, and `/dice luck` compares them with chance.",
            "`/privacy` downloads or erases your data.",
        ),
    ),
    progression=Topic(
        "GM: give rests and levels",
        (
            "`/gm rest` and `/gm level-up` cover the whole party, or one `character`.",
            "`/gm adjust` changes any number on a sheet, or awards points.",
            "Each has **Undo**, and `/gm history` shows who changed what.",
        ),
        Audience.GM,
    ),
    encounters=Topic(
        "GM: run checks and fights",
        (
            "`/gm call` asks everyone for a check. Its difficulty can be secret.",
            (
                "`/initiative` begins a fight. Add foes with `/foe add`, and press **Start**"
                " once the players have joined."
            ),
            "Only GMs see a foe's numbers, in `/foe list`.",
        ),
        Audience.GM,
        needs_server=True,
    ),
    rulings=Topic(
        "GM: rule on characters",
        (
            "A player's **Ask GM** posts a card for you. `/gm queue` shows those still waiting.",
            "`/gm grant` gives a second chance unasked.",
            (
                "`/character transfer` hands a character to another player, and"
                " `/character restore` brings back a retired one."
            ),
        ),
        Audience.GM,
        needs_server=True,
    ),
    house_rules=Topic(
        "GM: use my own rules",
        (
            "`/table settings` sets the game, how scores are made and the starting level.",
            (
                "For another game, edit the file from `/system export`, and send it with"
                " `/system upload`. You see what would change first."
            ),
        ),
        Audience.GM,
    ),
    archive=Topic(
        "GM: save or prove a campaign",
        (
            (
                "`/table export` downloads everything, and `/table import` loads it into an empty"
                " table."
            ),
            "`/dice reveal` publishes the seed, so that anyone can check the rolls so far.",
        ),
        Audience.GM,
    ),
    campaigns=Topic(
        "Name GMs, or add a campaign",
        (
            "`/table settings` names the GMs, as members or roles.",
            (
                "`/table create` gives this channel its own campaign, and `/table link` adds more"
                " channels to it."
            ),
        ),
        Audience.MANAGER,
        needs_server=True,
    ),
)


def build_topic_select(view: HelpViewModel) -> Component:
    options = [build_option(topic.title, key) for key, topic in _filter_topics(view).items()]
    return build_select("How do I…", options, routes.SELECT_TOPIC())


def build_topic_card(view: HelpViewModel, key: str) -> Card | None:
    """Build the card of the topic `key`, or return None if the caller is not offered it."""
    topic = _filter_topics(view).get(key)
    if topic is None:
        return None
    return build_card(
        f"### {topic.title}",
        "\n\n".join(topic.paragraphs),
        build_topic_select(view),
        build_button_rows(build_button("Back", SHOW_HELP())),
    )


def _filter_topics(view: HelpViewModel) -> dict[str, Topic]:
    is_in_audience = {
        Audience.EVERYONE: True,
        Audience.GM: view.is_gm,
        Audience.MANAGER: view.can_manage_guild,
    }
    return {
        key: topic
        for key, topic in TOPICS.items()
        if is_in_audience[topic.audience] and not (topic.needs_server and view.is_personal)
    }
