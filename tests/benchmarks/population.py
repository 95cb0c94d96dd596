"""Start a bot at which every player has a character."""

import asyncio
from contextlib import asynccontextmanager
from copy import replace
from functools import cache

from bot.application.table_factory import build_table
from rules.game_system.system import GameSystem
from rules.table.model import Settings
from storage.batch import JobScope
from storage.store import Store
from tests.benchmarks import harness
from tests.support.fifth import post_wizard
from tests.support.loopback import open_loopback

SERVER_COUNT, PLAYERS_PER_SERVER = 200, 5

_CREATORS = {"runic": harness.create_runic_character, "fifth": post_wizard}


@asynccontextmanager
async def start_populated_bot(
    program,
    postgres_url,
    *,
    game="runic",
    server_count=SERVER_COUNT,
    players_per_server=PLAYERS_PER_SERVER,
    has_uploads=False,
):
    """Start `program` with one character per player, and yield (discord, bot, players, url).

    With `has_uploads`, each server plays its own uploaded copy of `game`.
    """
    with harness.create_database(postgres_url) as url:
        async with open_loopback(strict=False) as discord:
            players = harness.add_players(discord, server_count, players_per_server)
            bot = await discord.start_bot(url, program=program)
            if program == "baseline":
                await harness.run_load(
                    players,
                    len(players),
                    lambda player: player.run_command("/create", name=player.name),
                )
            else:
                template_player = discord.add_server().add_member("Template")
                await _CREATORS[game](template_player)
                await discord.wait_until_idle()
                await _copy_character(url, template_player, players, has_uploads=has_uploads)
            yield discord, bot, players, url


async def _copy_character(database_url, template_player, players, *, has_uploads):
    """Store a renamed copy of the character of `template_player` for each of `players`."""

    async def get_template(tx):
        return tx.preloaded_characters[0]

    @cache
    def get_system(server_id):
        system = template.system
        return GameSystem(f"{system.source}# {server_id}", system.file) if has_uploads else system

    def save_copy(player):
        server_id, sheet = get_server_id(player), template.posted_sheet
        system, profile = get_system(server_id), replace(sheet.profile, name=get_hero_name(player))
        character = replace(
            template,
            id=player.id,
            table_id=server_id,
            player_id=player.id,
            player_name=player.name,
            system=system,
            posted_sheet=replace(sheet, profile=profile),
        )

        async def save_character(tx):
            table = build_table(server_id, server_id, Settings())
            tx.save_table(replace(table, upload=system if has_uploads else None))
            tx.save_system(server_id, system)
            tx.save_character(character)

        return store.run_write_job(JobScope(server_id, player.id), save_character)

    store = Store(database_url)
    template = await store.run_read_job(
        JobScope(get_server_id(template_player), template_player.id), get_template
    )
    await asyncio.gather(*map(save_copy, players))
    await store.close_database()


def get_hero_name(player):
    return f"Hero {player.id}"


def get_server_id(player):
    return int(player.channel.payload["guild_id"])
