"""Check that docs/commands.md lists exactly the existing commands and their options."""

import re
from pathlib import Path

import click
from discord import app_commands

from bot.cli import main

ROOT = Path(__file__).parents[2]
REFERENCE_TEXT = (ROOT / "docs/commands.md").read_text(encoding="utf-8")


def format_signature(command):
    options = (
        parameter.display_name if parameter.required else f"[{parameter.display_name}]"
        for parameter in command.parameters
    )
    return " ".join([f"/{command.qualified_name}", *options])


async def test_every_slash_command_is_listed_with_its_options(environment):
    commands = environment.bot.tree.walk_commands()
    actual_signatures = [
        format_signature(command)
        for command in commands
        if isinstance(command, app_commands.Command)
    ]
    assert sorted(re.findall(r"^\| `(/.*?)`", REFERENCE_TEXT, re.MULTILINE)) == sorted(
        actual_signatures
    )


def test_every_subcommand_is_listed_with_its_flags():
    context = click.Context(main)
    actual_flags = {
        name: [
            parameter.opts[0]
            for parameter in main.get_command(context, name).params
            if isinstance(parameter, click.Option)
        ]
        for name in main.list_commands(context)
    }
    documented_commands = re.findall(
        r"^\| `statwright ([\w-]+)(.*?)`", REFERENCE_TEXT, re.MULTILINE
    )
    assert {
        name: re.findall(r"--[\w-]+", usage) for name, usage in documented_commands
    } == actual_flags


def test_relative_documentation_links_resolve():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
    links = [
        page.parent / target
        for page in pages
        for target in re.findall(r'(?:\]\(|src=")(?!http|#)([^)#"]+)', page.read_text("utf-8"))
    ]
    assert links
    assert [link for link in links if not link.exists()] == []


def list_heading_anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_documentation_links_name_existing_headings():
    links = [
        (page.parent / path if path else page, anchor)
        for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#([^)]+)\)", page.read_text("utf-8"))
    ]
    assert links
    assert [link for link in links if link[1] not in list_heading_anchors(link[0])] == []
