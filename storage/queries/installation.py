"""Queries for the Discord application that owns the database."""

import sqlalchemy as sa

from storage.schema import installation
from storage.transaction import Transaction

_ROW_ID = 1


async def get_application_id(tx: Transaction) -> int | None:
    return next(iter(await tx.fetch_scalars(sa.select(installation.c.application_id))), None)


def save_application_id(tx: Transaction, application_id: int) -> None:
    tx.save_row(installation, {"id": _ROW_ID, "application_id": application_id})
