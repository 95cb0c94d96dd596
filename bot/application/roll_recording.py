"""Append rolls to a table's roll log."""

import secrets
from copy import replace

from bot.application.table_context import TableContext
from rules import dice
from rules.character.model import Character
from rules.rolls.hash_chain import hash_roll
from rules.rolls.model import Roll, RollMetadata, Visibility
from storage.queries import rolls


def record_roll(
    context: TableContext,
    metadata: RollMetadata,
    character: Character | None = None,
    visibility: Visibility = Visibility.PUBLIC,
    *,
    is_owner_roll: bool = False,
) -> Roll:
    """Store the dice of `context.roll_recorder` as one roll, and extend the period's hash chain.

    If `is_owner_roll`, the roll is logged for the player of `character` instead of the caller.
    """
    if visibility.is_secret and not context.is_roll_secret:
        raise RuntimeError(f"call set_roll_visibility before drawing a {visibility} roll's dice")
    caller, period, recorder = context.caller, context.table.period, context.take_roll_recorder()
    owner = character if is_owner_roll else None
    seed_kind, _ = period.select_seed(is_secret=context.is_roll_secret)
    salt, version = secrets.token_hex(16), dice.NOTATION_VERSION
    roll = Roll(
        interaction_id=caller.interaction_id,
        table_id=context.table.id,
        number=period.next_roll_number,
        period=period.number,
        fingerprint=period.fingerprint,
        notation_version=version,
        dice=tuple(recorder.dice),
        parts=tuple(recorder.parts),
        salt=salt,
        hash=hash_roll(salt, caller.interaction_id, version, recorder.dice, recorder.parts),
        visibility=visibility,
        player_id=owner.player_id if owner else caller.user_id,
        character_id=character.id if character else None,
        metadata=replace(
            metadata,
            player_name=owner.player_name if owner else caller.display_name,
            character_name=character.name if character else "",
            portrait_digest=character.portrait_digest if character else "",
        ),
        created_at=caller.created_at,
        channel_id=caller.channel_hierarchy_ids[1 if caller.is_public_thread else 0],
        seed_kind=seed_kind,
    )
    rolls.add_roll(context.tx, roll)
    if character is None:
        rolls.add_roll_characters(context.tx, roll, recorder.part_ranges)
    context.save_table(replace(context.table, period=period.append_roll(roll.hash)))
    return roll
