"""Routes of the checks feature."""

from bot.ui.route import Route

POST_GROUP_CHECK = Route[int]("call.post")
ROLL_GROUP_CHECK = Route[int]("call.answer")
VIEW_SECRET_RESULTS = Route[int]("call.view")
REVEAL_DIFFICULTY = Route[int]("call.reveal")
SET_CLOSED = Route[int, bool]("call.close")
