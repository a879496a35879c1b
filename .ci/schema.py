"""A real validator, given our JSON Schema, accepts all that `oddsmith check` does, and refuses plain mistakes.

Usage: schema.py ODDSMITH
"""

import json
import random
import re
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jsonschema import Draft7Validator

ROOT = Path(__file__).resolve().parent.parent
MUTANTS_OF_A_SAMPLE = 150
OTHER_VALUES = [0, 1, 2, 6.0, 11, True, False, "WAHR", "no", "", " 2 ", "s17", "6D", "Hit (H17)", "INF", "3-2", [], {}]

DEALER = '[[table]]\nname = "t"\nmodel = "dealer"\n'
SOUND = [
    '[table]\nname = "t"\nmodel = "dealer"\ngrid = { soft_17 = "s17", peek = "WAHR", upcard = ["ace", 6, "7.0"] }',
    '[[Table]]\nName = 7\nMODEL = "Dealer"\n"Decimals" = "4"\npercent = "yes"\ngrid = { "Soft 17" = "Hit (H17)" }',
    DEALER + 'cases = { decks = "6 decks", peek = "" }',
    DEALER + 'cases = [{ game = "a", decks = inf }]\nlabels = "game"',
    DEALER + 'cases = [{ decks = 1, upcard = "A", note = "a" }]\nignore = "note"',
    DEALER + 'cases = [{ decks = 0 }, { decks = 1 }]\ninvalid = "skip"',
]
MISTAKEN = [
    DEALER + mistake
    for mistake in [
        "cases = [{ deks = 6 }]",
        'cases = [{ soft_17 = "hitt" }]',
        "Cases = { deks = 6 }",
        "grid = { deks = 6 }",
        "grid = { decks = 0 }",
        "grid = { decks = [] }",
        'grid = { peek = "maybe" }',
        "grid = { upcard = 12 }",
        "grid = { decks = { from = 1, upto = 2 } }",
        'columns = ["bsut"]',
        "decimals = 16",
        'formats = ["word"]',
        'invalid = "ignore"',
        "simulate = { seed = 1 }",
        'show = [{ column = "bust", format = "odds" }]',
        'chart = [{ name = "c", kind = "pie", x = "upcard", y = "bust" }]',
        'chart = [{ name = "c", kind = "bar", x = "upcard", y = "bust", size = 100 }]',
        'from = "t"',
        'empty = "zero"',
        "colums = []",
    ]
] + ['[[table]]\nname = "t"', '[table]\nname = "a..b"\nmodel = "dealer"', '[table]\nname = "t"\nmodel = "poker"', ""]


def as_toml(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{json.dumps(key)} = {as_toml(inner)}" for key, inner in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(as_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def entries(value: object) -> Iterator[tuple[dict[str, Any], str]]:
    """Every key under this value, with the table that holds it."""
    if isinstance(value, dict):
        yield from ((value, key) for key in value)
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from entries(inner)


def mutant(text: str, chance: random.Random) -> str:
    """The scenario with one key or value written another way, which may or may not be sound."""
    scenario = tomllib.loads(text)
    table, key = chance.choice(list(entries(scenario)))
    value = table.pop(key)
    respelt = str(value).upper().replace("_", " ") if isinstance(value, str | int | float) else value
    unwrapped = value[0] if isinstance(value, list) else [value]
    other_key = key.title().replace("_", chance.choice(" -"))
    choices = [{other_key: value}, {key: respelt}, {key: unwrapped}, {key: chance.choice(OTHER_VALUES)}, {}]
    table.update(chance.choice(choices))
    return "".join(f"{json.dumps(key)} = {as_toml(value)}\n" for key, value in scenario.items())


def accepted_by_check(oddsmith: str, scenarios: list[str]) -> list[bool]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "games.csv").write_text("Steine;p;q\n3;0,5;1\n")
        Path(folder, "font.ttf").write_bytes(b"Only a chart opens it.")
        for number, text in enumerate(scenarios):
            Path(folder, f"s{number}.toml").write_text(text, encoding="utf-8")
        described = subprocess.run([oddsmith, "check", folder], capture_output=True, text=True, check=False).stdout
    accepted = set(re.findall(r"^s(\d+)/", described, re.MULTILINE))
    return [str(number) in accepted for number in range(len(scenarios))]


def main() -> int:
    oddsmith, chance = sys.argv[1], random.Random(1)
    schema = json.loads(subprocess.run([oddsmith, "schema"], capture_output=True, check=True).stdout)
    Draft7Validator.check_schema(schema)
    validator = Draft7Validator(schema)

    samples = [path.read_text(encoding="utf-8") for path in sorted(ROOT.glob("tests/suite/fuzz/samples/*.toml"))]
    mutants = [mutant(sample, chance) for sample in samples for _ in range(MUTANTS_OF_A_SAMPLE)]
    bundled = [path.read_text(encoding="utf-8") for path in sorted(ROOT.glob("scenarios/*.toml"))]
    texts = SOUND + MISTAKEN + mutants
    verdicts = dict(zip(texts, accepted_by_check(oddsmith, texts), strict=True)) | dict.fromkeys(bundled, True)

    failures = [f"`check` should accept:\n{text}" for text in SOUND if not verdicts[text]]
    failures += [f"`check` should refuse:\n{text}" for text in MISTAKEN if verdicts[text]]
    failures += [f"the schema should refuse:\n{text}" for text in MISTAKEN if validator.is_valid(tomllib.loads(text))]
    for text in filter(verdicts.get, verdicts):
        for error in validator.iter_errors(tomllib.loads(text)):
            failures.append(f"the schema refuses {error.json_path} ({error.message[:200]}) in:\n{text}")
    print(*failures, f"{sum(verdicts.values())} of {len(verdicts)} scenarios are sound", sep="\n\n")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
