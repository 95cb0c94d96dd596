"""Run Statwright or the baseline bot with discord.py redirected to a loopback server."""

import argparse
import importlib
lazy import resource  # Not available on Windows.

import discord
import yarl


def redirect_discord(url):
    discord.http.Route.BASE = f"{url}/api/v10"
    discord.Asset.BASE = url
    gateway_url = yarl.URL(url).with_scheme("ws") / "gateway"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = gateway_url
    discord.Client.before_identify_hook = _skip_identify_delay


async def _skip_identify_delay(*_, **__):
    """Skip discord.py's 5 s delay between shards. The loopback server has no identify limit."""


def disable_rate_limit():
    limiter_class = importlib.import_module("bot.ui.limiter").RateLimiter
    original_init = limiter_class.__init__
    limiter_class.__init__ = lambda self, *_, **__: original_init(
        self, burst=10**9, per_second=10**9
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", choices=["statwright", "baseline"])
    parser.add_argument("url")
    parser.add_argument("--no-rate-limit", action="store_true")
    parser.add_argument("--descriptor-limit", type=int)
    arguments = parser.parse_args()
    if arguments.descriptor_limit:
        resource.setrlimit(resource.RLIMIT_NOFILE, (arguments.descriptor_limit,) * 2)
    redirect_discord(arguments.url)
    # Import only the selected program, so that the other does not add to its memory use.
    if arguments.program == "baseline":
        importlib.import_module("tests.benchmarks.baseline").main()
        return
    if arguments.no_rate_limit:
        disable_rate_limit()
    importlib.import_module("bot.cli").main(["run"], prog_name="statwright")


if __name__ == "__main__":
    main()
