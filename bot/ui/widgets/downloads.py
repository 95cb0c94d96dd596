"""Send a download that may span several messages."""

from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing

from bot.application.file_limits import MAX_PART_BYTES
from bot.ui.components import Card
from bot.ui.installs import MAX_USER_INSTALL_FOLLOWUPS
from bot.ui.interaction_context import InteractionContext
from rules.common.errors import UserError

_MAX_PERSONAL_PARTS = MAX_USER_INSTALL_FOLLOWUPS - 1
"""One follow-up is reserved for the error message."""


def get_max_part_bytes(context: InteractionContext) -> int:
    return min(context.interaction.filesize_limit, MAX_PART_BYTES)


async def send_parts[T](
    context: InteractionContext, parts: AsyncGenerator[T], build_part_card: Callable[[T], Card]
) -> None:
    """Send each of `parts` as a separate ephemeral message."""
    with context.caller.app.workers.reserve_user_slot(context.caller.user_id):
        async with aclosing(parts):
            part_count = 0
            async for part in parts:
                part_count += 1
                if context.caller.is_personal and part_count > _MAX_PERSONAL_PARTS:
                    raise UserError(
                        f"This download is incomplete: Discord lets me send {_MAX_PERSONAL_PARTS}"
                        " parts here. /privacy in a server that has Statwright sends all your data."
                    )
                await context.send_ephemeral(build_part_card(part))
