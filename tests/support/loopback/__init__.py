"""A fake Discord server on 127.0.0.1, for running the bot as a subprocess.

async with open_loopback() as discord:
    server = discord.add_server()
    alice = server.add_member("Alice")
    bot = await discord.start_bot(database_url)
    card = await alice.run_command("/roll-stats")
    await bot.kill_process()
"""

from tests.support.loopback.exchange import NoResponseError
from tests.support.loopback.server import LoopbackDiscord, open_loopback

__all__ = ["LoopbackDiscord", "NoResponseError", "open_loopback"]
