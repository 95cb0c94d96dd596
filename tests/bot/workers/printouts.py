"""Sample printouts: a typical one, and one with the maximum sizes and unusual text."""

from rules.sheet.printout import Detail, Printout, Resource, Stat, Trait, Value

SAMPLE_TEXT = "A weathered cloak, a lantern that never quite goes out, and fifty feet of rope. "

TYPICAL_PRINTOUT = Printout(
    "Maren of the Salt Road",
    "Sample game · level 3 · played by Player",
    tuple(
        Stat(name, name[:3].upper(), 8 + index, f"{index // 2 - 1:+}", group)
        for group, names in {
            "Physical": "Strength Dexterity Agility Constitution",
            "Mental": "Intellect Wisdom Perception Charisma",
        }.items()
        for index, name in enumerate(names.split())
    ),
    (Resource("HP", 9, 15), Resource("MP", 17, 17)),
    (Value("Speed", "25 ft"), Value("Initiative", "+1")),
    details=(
        Detail("Class", "Hedge wizard"),
        Detail("Magic", "Arcane"),
        Detail("Equipment", SAMPLE_TEXT * 3 + "\nTwelve silver pieces."),
    ),
    notes=("Character 2, rolled in one attempt.", "House values: checks, rests."),
)

LARGEST_PRINTOUT = Printout(
    "Wolfeschlegel" * 5 + " 龍の娘 ليلى अर्जुन 🐉",
    "A game with a very long name " * 4,
    tuple(
        Stat(f"Incomprehensibility {index}", f"S{index}", -1000 + 111 * index, "+10")
        for index in range(20)
    ),
    tuple(Resource(f"Resource number {index}", -5, 100_000) for index in range(20)),
    tuple(Value(f"Value {index}", "thirty feet, or so " * (index % 3)) for index in range(12)),
    tuple(
        Trait(
            f"Trait {index}" + "W" * 40 * (index == 7),
            f"+{index}",
            f"Group {index // 45}",
            index % 3 == 0,
        )
        for index in range(200)
    ),
    tuple(
        Detail(f"Detail {index}", (text * 1000)[:1000])
        for index, text in enumerate(
            ["W", "مرحبا بالعالم ", "龍の娘、", "नमस्ते दुनिया ", "🐉", SAMPLE_TEXT] * 5
        )
    ),
    ("The last line.",),
)
