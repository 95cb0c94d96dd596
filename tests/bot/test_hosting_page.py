"""Check that docs/hosting.md, .env.example and the Procfile match the code."""

import re
from pathlib import Path

from bot.cli import main
from bot.settings import Settings

ROOT = Path(__file__).parents[2]
HOSTING_PAGE = (ROOT / "docs" / "hosting.md").read_text("utf-8")


def test_hosting_page_and_env_example_list_exactly_the_settings():
    example = (ROOT / ".env.example").read_text("utf-8")
    settings = {name.upper() for name in Settings.model_fields}
    assert set(re.findall(r"^\| `([A-Z_]+)` \|", HOSTING_PAGE, re.MULTILINE)) == settings
    assert set(re.findall(r"^(?:# )?([A-Z_]+)=", example, re.MULTILINE)) == settings


def test_hosting_page_and_procfile_use_existing_subcommands():
    procfile = (ROOT / "Procfile").read_text("utf-8")
    subcommands = re.findall(
        r"(?:^|`|bin/|: |name )statwright (\w+)", HOSTING_PAGE + procfile, re.MULTILINE
    )
    assert set(subcommands) == {"run", "backup", "restore"}
    assert set(subcommands) <= set(main.list_commands(None))
