"""After a fight's usual steps, no command shows a player a foe's hit points or defence."""

import re
from io import BytesIO
from zipfile import ZipFile

from tests.support.actions import build_fifth, set_up_fight

SECRET_PATTERN = re.compile(r"(?<![\w.:])(7351|734\d|613)(?!\w)")


def extract_contents(card):
    contents = [card.text, *card.button_labels]
    for name, data in card.files.items():
        if name.endswith(".zip"):
            with ZipFile(BytesIO(data)) as archive:
                contents += [archive.read(path).decode() for path in archive.namelist()]
    return "\n".join(contents)


async def test_player_commands_omit_foe_numbers(environment, gm, alice):
    fighter = build_fifth("Bram", "Fighter", items=["Longsword"], STR=16)
    fight_card = await set_up_fight(environment, gm, {alice: fighter})
    await gm.run_command("/foe add", name="Ogre", hp="7351", defence=613)
    await alice.click_button(fight_card, "Join")
    environment.dice.queue_faces(20, 1, 1)
    attack_card = await alice.run_command("/use", action="Longsword", target="Ogre")
    await gm.run_command("/track", resource="HP", change="-1", character="Ogre")
    assert "7345/7351" in await gm.run_command("/foe list")
    await gm.click_button(attack_card, "Undo")
    await alice.run_command("/action add", name="Mend", healing="5")
    for command, options in (
        ("/use", {"action": "Mend", "target": "Ogre"}),
        ("/use", {"action": "Greatclub", "character": "Ogre"}),
        ("/track", {"resource": "HP", "change": "+0", "character": "Ogre"}),
        ("/condition add", {"name": "Shield", "target": "Ogre"}),
        ("/check", {"name": "AC", "character": "Ogre"}),
        ("/sheet", {"character": "Ogre"}),
        ("/roll", {"dice": "Ogre AC"}),
        ("/odds", {"dice": "Longsword"}),
        ("/lookup", {"name": "Ogre"}),
        ("/foe list", {}),
        ("/gm history", {}),
        ("/dice log", {}),
        ("/party", {}),
        ("/help", {}),
    ):
        await alice.run_command(command, **options)
    await alice.click_button(await alice.run_command("/privacy"), "Download")
    await gm.click_button(fight_card, "End")
    texts = [extract_contents(card) for card in alice.cards]
    assert any("about" in text or "user_id" in text for text in texts)
    texts += await alice.get_suggestions("/track", "resource", character="Ogre")
    texts += await alice.get_suggestions("/use", "target")
    assert not SECRET_PATTERN.findall("\n".join(texts))
