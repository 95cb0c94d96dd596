"""Catalogue entries for character creation, rulings and sheet management."""

from tests.support.catalogue.entries import (
    AutocompleteEntry,
    CommandEntry,
    ComponentEntry,
    build_modal_entries,
    skip_setup,
)
from tests.support.catalogue.scenario import (
    ANYONE,
    GM,
    MIRA_NAME,
    OWNER,
    create_eightfold_preview,
    create_fifth_preview,
    create_runic_preview,
    create_unrolled_runic_draft,
    post_character,
    roll_stats,
)

MIRA_BY_NAME = {"character": "mira"}


async def open_creation_options(scenario):
    return await scenario.owner.run_command("/roll-stats")


async def open_help(scenario):
    return await scenario.owner.run_command("/help")


async def roll_draft(scenario):
    return await roll_stats(scenario.owner)


async def send_request(scenario):
    return await scenario.owner.click_button(await roll_draft(scenario), "Ask GM")


async def set_up_request_card(scenario):
    await send_request(scenario)
    return await scenario.find_public_card("asks for a second chance")


async def open_request_queue(scenario):
    await set_up_request_card(scenario)
    return await scenario.gm.run_command("/gm queue")


async def approve_request(scenario):
    return await scenario.gm.click_button(await set_up_request_card(scenario), "Allow re-roll")


async def set_up_grants(scenario):
    await roll_draft(scenario)
    for grant in ("reroll", "swaps", "restart"):
        await scenario.gm.run_command("/gm grant", player=scenario.owner, grant=grant)
    draft = await open_creation_options(scenario)
    return await scenario.owner.select_options(draft, "Swap two scores", "Strength", "Wisdom")


async def open_party_with_draft(scenario):
    await roll_draft(scenario)
    return await scenario.gm.run_command("/party")


async def open_discard_confirmation(scenario):
    return await scenario.gm.select_options(
        await open_party_with_draft(scenario), "Discard", scenario.owner.name
    )


async def roll_assignable_scores(scenario):
    return await scenario.owner.run_command("/roll-stats", system="fifth", method="4d6")


async def start_score_assignment(scenario):
    draft = await scenario.owner.run_command("/roll-stats", system="eightfold", method="array")
    return await scenario.owner.click_button(draft, "STR")


async def start_point_buy(scenario):
    return await scenario.owner.run_command("/roll-stats", system="fifth", method="point-buy")


async def set_up_unrolled_draft(scenario):
    return await create_unrolled_runic_draft(scenario.owner)


async def grant_d6(scenario):
    await scenario.owner.click_button(await set_up_unrolled_draft(scenario), "Roll the dice")
    await scenario.gm.run_command("/gm grant", player=scenario.owner, grant="d6")
    return await open_creation_options(scenario)


async def roll_granted_d6(scenario):
    return await scenario.owner.click_button(await grant_d6(scenario), "Roll d6")


async def open_preview(scenario):
    return await create_fifth_preview(scenario.owner)


async def set_up_sheet(scenario):
    return await post_character(
        scenario, scenario.owner, await create_eightfold_preview(scenario.owner)
    )


async def set_up_runic_sheet(scenario):
    return await post_character(
        scenario, scenario.owner, await create_runic_preview(scenario.owner)
    )


async def open_editor(scenario):
    return await scenario.owner.click_button(
        await post_character(scenario, scenario.owner, await open_preview(scenario)), "Edit"
    )


async def propose_edit(scenario):
    modal = await scenario.owner.click_button(
        await scenario.owner.click_button(await set_up_sheet(scenario), "Edit"), "Name"
    )
    return await scenario.owner.submit_modal(modal, {"Magic": "Divine"})


async def open_party(scenario):
    await set_up_sheet(scenario)
    return await scenario.owner.run_command("/party")


async def open_retire_confirmation(scenario):
    await set_up_sheet(scenario)
    return await scenario.owner.run_command("/character retire")


async def open_delete_confirmation(scenario):
    await set_up_sheet(scenario)
    return await scenario.owner.run_command("/character delete")


async def export_sheet(scenario):
    await set_up_sheet(scenario)
    return await scenario.owner.run_command("/character export", format="json")


async def set_up_gm_character(scenario):
    await post_character(scenario, scenario.gm, await create_eightfold_preview(scenario.gm))
    return await scenario.gm.run_command("/roll-stats")


async def submit_invalid_scores(scenario):
    modal = await scenario.owner.click_button(await start_score_assignment(scenario), "Type them")
    return await scenario.owner.submit_modal(modal, {"Scores": MIRA_NAME})


ENTRIES = [
    CommandEntry("/help", ANYONE),
    CommandEntry("/roll-stats", ANYONE, skip_setup, {"system": "eightfold", "method": "roll"}),
    AutocompleteEntry("/roll-stats", ANYONE, skip_setup, "system", "Runic"),
    AutocompleteEntry("/roll-stats", ANYONE, skip_setup, "method", "Array"),
    ComponentEntry("draft.open", ANYONE, open_help),
    ComponentEntry("draft.start", ANYONE, open_creation_options),
    ComponentEntry(
        "draft.start-by",
        ANYONE,
        open_creation_options,
        ["roll"],
        derived_from=("draft.start", "draft.start-by:{0}"),
    ),
    CommandEntry("/sheet", OWNER + GM, roll_draft, {"player": OWNER}),
    CommandEntry("/gm grant", GM, roll_draft, {"player": OWNER, "grant": "reroll"}),
    ComponentEntry("ask", OWNER, roll_draft),
    ComponentEntry("sheet.page", OWNER + GM, roll_draft, derived_from=("ask", "sheet.page:{0}:0")),
    ComponentEntry("draft.page", OWNER, roll_draft, derived_from=("ask", "draft.page:{0}:0")),
    *build_modal_entries("draft.form", OWNER, roll_draft, {"Name": "Ada", "Magic": "None"}),
    *build_modal_entries("ask.note", OWNER, send_request, {"Note": "Please"}),
    ComponentEntry("ask.withdraw", OWNER, send_request),
    CommandEntry("/gm queue", GM, set_up_request_card),
    ComponentEntry("request.rule", GM, set_up_request_card),
    *build_modal_entries("request.refuse", GM, set_up_request_card, {"Note": "No"}),
    ComponentEntry("queue.open", GM, open_request_queue, derived_from=(None, "queue.open")),
    ComponentEntry("queue.pick", GM, open_request_queue, ["0"], derived_from=(None, "queue.pick")),
    ComponentEntry("request.change", GM, approve_request),
    ComponentEntry(
        "draft.continue",
        OWNER,
        approve_request,
        derived_from=("request.change", "draft.continue:{0}"),
    ),
    ComponentEntry("draft.reroll", OWNER, set_up_grants),
    ComponentEntry("draft.swap", OWNER, set_up_grants),
    ComponentEntry("draft.unswap", OWNER, set_up_grants),
    ComponentEntry("draft.confirm-keep", OWNER, set_up_grants),
    ComponentEntry("draft.restart", OWNER, set_up_grants),
    CommandEntry("/party", ANYONE, open_party_with_draft),
    ComponentEntry(
        "party.page", ANYONE, open_party_with_draft, derived_from=(None, "party.page:0")
    ),
    ComponentEntry("party.discard", GM, open_party_with_draft),
    ComponentEntry("roster.discard", GM, open_discard_confirmation),
    ComponentEntry("draft.keep", OWNER, roll_assignable_scores),
    ComponentEntry("draft.assign", OWNER, start_score_assignment),
    ComponentEntry("draft.unassign", OWNER, start_score_assignment),
    *build_modal_entries("draft.line", OWNER, start_score_assignment, {"Scores": "dex 7"}),
    ComponentEntry("fix", OWNER, submit_invalid_scores),
    ComponentEntry("draft.spend", OWNER, start_point_buy),
    ComponentEntry("draft.choose", OWNER, set_up_unrolled_draft),
    ComponentEntry("draft.deal", OWNER, set_up_unrolled_draft),
    ComponentEntry("draft.d6", OWNER, grant_d6),
    ComponentEntry("draft.die", OWNER, roll_granted_d6),
    ComponentEntry("draft.choices", OWNER, open_preview),
    ComponentEntry("draft.revisit", OWNER, open_preview),
    ComponentEntry("draft.post", OWNER, open_preview),
    ComponentEntry("draft.allow-own", GM, set_up_gm_character),
    CommandEntry("/sheet", ANYONE, set_up_sheet, MIRA_BY_NAME),
    AutocompleteEntry("/sheet", ANYONE, set_up_sheet),
    CommandEntry("/character switch", OWNER + GM, set_up_sheet, MIRA_BY_NAME),
    AutocompleteEntry("/character switch", OWNER + GM, set_up_sheet),
    *(
        entry
        for verb in ("edit", "retire", "delete", "export")
        for entry in (
            CommandEntry(f"/character {verb}", OWNER + GM, set_up_sheet, MIRA_BY_NAME),
            AutocompleteEntry(f"/character {verb}", OWNER + GM, set_up_sheet),
        )
    ),
    ComponentEntry(
        "sheet.page", ANYONE, set_up_sheet, derived_from=("sheet.post", "sheet.page:{0}:0")
    ),
    ComponentEntry(
        "sheet.title", ANYONE, set_up_sheet, derived_from=("sheet.post", "sheet.title:{0}:Stats")
    ),
    ComponentEntry(
        "sheet.title", OWNER + GM, roll_draft, derived_from=("ask", "sheet.title:{0}:Stats")
    ),
    ComponentEntry("sheet.post", ANYONE, set_up_sheet),
    ComponentEntry("edit.open", OWNER + GM, set_up_sheet),
    ComponentEntry("edit.choose", OWNER + GM, open_editor),
    *build_modal_entries("edit.form", OWNER + GM, open_editor, {"Name": "Ada"}),
    *build_modal_entries("edit.values", OWNER + GM, open_editor, {"Armour": "17"}),
    ComponentEntry("ask.change", OWNER, propose_edit),
    ComponentEntry("edit.drop", OWNER + GM, propose_edit),
    ComponentEntry(
        "edit.approve", GM, propose_edit, derived_from=("ask.change", "edit.approve:{0}:{1}")
    ),
    ComponentEntry("party.open", ANYONE, open_party),
    ComponentEntry("roster.retire", OWNER + GM, open_retire_confirmation),
    ComponentEntry("cancel", ANYONE, open_retire_confirmation),
    ComponentEntry("roster.delete", OWNER + GM, open_delete_confirmation),
    ComponentEntry("export.as", OWNER + GM, export_sheet),
]
