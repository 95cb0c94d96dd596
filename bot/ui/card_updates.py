"""Update public cards, and handle a failure to post one."""

from bot.ui.channel_publisher import CardPublisher
from bot.ui.components import Card
from rules.character.request import MessageReference

HISTORY_HINT = "/gm history shows what changed."


async def edit_or_repost_card(
    context: CardPublisher,
    card: Card,
    reference: MessageReference | None,
    *,
    channel_id: int | None = None,
    failure_advice: str = "Try again.",
) -> MessageReference | None:
    """Replace the public message at `reference` with `card`, or post `card` if that fails.

    Return the new message's reference if `card` was posted, in `channel_id` or the current channel.
    """
    if reference and await context.try_edit_message(reference, card):
        return None
    return await context.send_public(card, channel_id, failure_advice=failure_advice)
