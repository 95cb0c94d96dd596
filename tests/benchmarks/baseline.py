"""The baseline: a conventional, correctly written dice bot.

It uses discord.py, d20, and one ORM session and commit per command, with the same durability as
Statwright. `/create` stores the character that `/sheet` shows, and `/ping` only responds.
"""

import asyncio
import os
import sys
from datetime import UTC, datetime

import discord
from discord import app_commands
from sqlalchemy import JSON, BigInteger, DateTime, Index, event, make_url, select
from sqlalchemy.ext.asyncio import async_sessionmaker, create_async_engine
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from tests.support.d20_reference import d20

STATS = ("Strength", "Dexterity", "Constitution", "Intelligence", "Wisdom", "Charisma")


class Base(DeclarativeBase):
    pass


class Roll(Base):
    __tablename__ = "baseline_rolls"

    id: Mapped[int] = mapped_column(primary_key=True)
    guild_id: Mapped[int] = mapped_column(BigInteger, index=True)
    user_id: Mapped[int] = mapped_column(BigInteger)
    expression: Mapped[str]
    result: Mapped[str]
    total: Mapped[int]
    rolled_at: Mapped[datetime] = mapped_column(DateTime(timezone=True))


class Character(Base):
    __tablename__ = "baseline_characters"
    __table_args__ = (Index("baseline_characters_by_owner", "guild_id", "user_id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    guild_id: Mapped[int] = mapped_column(BigInteger)
    user_id: Mapped[int] = mapped_column(BigInteger)
    name: Mapped[str]
    level: Mapped[int]
    hit_points: Mapped[int]
    scores: Mapped[dict] = mapped_column(JSON)


@app_commands.command(name="ping", description="Reply at once")
async def send_pong(interaction: discord.Interaction):
    await interaction.response.send_message("Pong")


@app_commands.command(name="roll", description="Roll dice and log the result")
async def roll_dice(interaction: discord.Interaction, dice: str):
    try:
        result = d20.roll(dice)
    except d20.RollError as error:
        await interaction.response.send_message(str(error), ephemeral=True)
        return
    text = str(result)[:1900]
    async with interaction.client.sessions() as session:
        session.add(
            Roll(
                guild_id=interaction.guild_id,
                user_id=interaction.user.id,
                expression=dice,
                result=text,
                total=result.total,
                rolled_at=datetime.now(UTC),
            )
        )
        await session.commit()
    await interaction.response.send_message(f"{interaction.user.mention} rolled {text}")


@app_commands.command(name="create", description="Roll a character and store it")
async def create_character(interaction: discord.Interaction, name: str):
    async with interaction.client.sessions() as session:
        session.add(
            Character(
                guild_id=interaction.guild_id,
                user_id=interaction.user.id,
                name=name,
                level=1,
                hit_points=d20.roll("1d8+2").total,
                scores={stat: d20.roll("3d6").total for stat in STATS},
            )
        )
        await session.commit()
    await interaction.response.send_message(f"Created {name}", ephemeral=True)


@app_commands.command(name="sheet", description="Show your character")
async def show_sheet(interaction: discord.Interaction):
    async with interaction.client.sessions() as session:
        character = await session.scalar(
            select(Character).filter_by(guild_id=interaction.guild_id, user_id=interaction.user.id)
        )
    if character is None:
        await interaction.response.send_message("Use /create first.", ephemeral=True)
        return
    embed = discord.Embed(
        title=character.name, description=f"Level {character.level}, {character.hit_points} HP"
    )
    for stat, score in character.scores.items():
        embed.add_field(name=stat, value=f"{score} ({(score - 10) // 2:+})")
    await interaction.response.send_message(embed=embed, ephemeral=True)


def open_engine(database_url):
    url = make_url(database_url)
    if url.drivername != "sqlite":
        return create_async_engine(url.set(drivername="postgresql+psycopg"))
    url = url.set(drivername="sqlite+aiosqlite")
    engine = create_async_engine(url, connect_args={"timeout": 30})

    @event.listens_for(engine.sync_engine, "connect")
    def configure_connection(connection, _):
        cursor = connection.cursor()
        cursor.execute("PRAGMA journal_mode=WAL")
        cursor.execute("PRAGMA synchronous=FULL")
        cursor.close()

    return engine


class BaselineBot(discord.AutoShardedClient):
    def __init__(self, database_url, shard_count):
        super().__init__(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            shard_count=shard_count,
        )
        self.engine = open_engine(database_url)
        self.sessions = async_sessionmaker(self.engine, expire_on_commit=False)
        self.tree = app_commands.CommandTree(self)
        for command in (send_pong, roll_dice, create_character, show_sheet):
            self.tree.add_command(command)

    async def setup_hook(self):
        async with self.engine.begin() as connection:
            await connection.run_sync(Base.metadata.create_all)
        await self.tree.sync()

    async def close(self):
        await super().close()
        await self.engine.dispose()


def main():
    if sys.platform == "win32":
        # Async psycopg cannot use Windows' default event loop.
        asyncio.set_event_loop_policy(asyncio.WindowsSelectorEventLoopPolicy())
    bot = BaselineBot(os.environ["DATABASE_URL"], int(os.environ["SHARD_COUNT"]))
    bot.run(os.environ["DISCORD_TOKEN"])
