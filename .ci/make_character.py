"""Create a character with the installed wheel, in a directory holding only tests/support."""

import asyncio
import sys
from pathlib import Path

import bot
from tests.support.environment import SimulatedEnvironment, open_environment


async def create_character(environment: SimulatedEnvironment) -> None:
    alice = environment.alice
    card = await alice.run_command("/roll-stats", system="eightfold")
    card = await alice.click_button(card, "Roll")
    modal = await alice.click_button(card, "Keep these scores")
    choices = {label: modal.get_option_labels(label)[0] for label in modal.unselected_labels}
    card = await alice.submit_modal(modal, choices | {"Name": "Mira"})
    await alice.click_button(card, "Post to table")
    sys.stdout.write(environment.find_card("Mira").text + "\n")


async def main() -> None:
    async with open_environment() as environment:
        await create_character(environment)


if __name__ == "__main__":
    if not Path(bot.__file__).is_relative_to(sys.prefix):
        sys.exit(f"bot was imported from {bot.__file__}, outside sys.prefix ({sys.prefix}).")
    asyncio.run(main())
