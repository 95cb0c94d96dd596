"""Routes of the help feature."""

from bot.ui.route import Route

SELECT_TOPIC = Route[()]("help.topic")
INVITE_PLAYERS = Route[()]("help.invite")
SHOW_FIGHT = Route[()]("help.fight")
