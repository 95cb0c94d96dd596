"""Change a table's settings through the settings panel, and read its export."""

import json
from io import BytesIO
from zipfile import ZipFile

from rules.fairness.verification import verify_log


async def set_gms(member, *gms):
    """Set the table's GMs to `gms` (members or roles). If empty, Manage Server grants GM access."""
    return await member.select_options(
        await member.run_command("/table settings"), "Name the GMs", *gms
    )


async def set_house_rule(gm, title, value):
    """Set the house rule `title` to a bool, number, role or channel. A `value` of None clears it.

    The titles are Swaps per grant, Automatic re-roll, Automatic d6, Sign-off, Living characters,
    Starting level, Player role and Request channel.
    """
    panel = await gm.run_command("/table settings")
    if title in ("Player role", "Request channel"):
        return await gm.select_options(panel, title, *filter(None, [value]))
    if isinstance(value, bool):
        is_unchanged = f"{title}: {'on' if value else 'off'}" in panel.button_labels
        return panel if is_unchanged else await gm.click_button(panel, title)
    modal = await gm.click_button(panel, title)
    return await gm.submit_modal(
        modal, dict.fromkeys(modal.values, "" if value is None else str(value))
    )


async def set_game(gm, game, *methods):
    """Set the table's system to the one named `game`, and allow only `methods` if any are given."""
    page = await gm.select_options(await _open_methods_page(gm), "Game", game)
    return await gm.select_options(page, "Allowed methods", *methods) if methods else page


async def add_house_method(gm, button_label, values=None):
    """Click `button_label` and submit `values` to add a house method. Call `set_game` first."""
    return await gm.submit_modal(
        await gm.click_button(await _open_methods_page(gm), button_label), values
    )


async def export_table(gm):
    """Run `/table export` and return the contents of every file in every archive, by path."""
    files = {}
    for card in {await gm.run_command("/table export"), *gm.followups}:
        for data in card.files.values():
            with ZipFile(BytesIO(data)) as archive:
                files |= {path: archive.read(path) for path in archive.namelist()}
    return files


async def export_event_log(gm):
    """Return the text of each event in the table's exported log."""
    pages = (
        data for path, data in sorted((await export_table(gm)).items()) if path.startswith("log/")
    )
    return [event["text"] for page in pages for event in json.loads(page)["events"]]


def count_verified_rolls(files):
    """Verify the roll log in the exported `files` and return its roll count."""
    [log] = (data for path, data in files.items() if path.startswith("rolls"))
    return verify_log(log.decode().splitlines()).roll_count


async def _open_methods_page(gm):
    return await gm.click_button(await gm.run_command("/table settings"), "Game and methods")


async def delete_table(gm, name):
    modal = await gm.click_button(await gm.run_command("/table delete"), "Delete")
    return await gm.submit_modal(modal, {"name": name})
