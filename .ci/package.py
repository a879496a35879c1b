"""Validates each Data Package: its descriptor against the standard's own profiles, and its data with Frictionless."""

import importlib.metadata
import json
import random
import tempfile
from pathlib import Path

import frictionless
import jsonschema
from readers_support import SAMPLES, build, build_in_german, bundled_output, require

VERSIONS = ("1.0", "2.0")


def profile(version: str) -> jsonschema.Draft7Validator:
    """Give a validator for one version of the standard, whose authors ship its profiles in dplib-py."""
    file = importlib.metadata.distribution("dplib-py").locate_file(f"dplib/profiles/{version}/datapackage.json")
    return jsonschema.Draft7Validator(json.loads(Path(str(file)).read_bytes()))


def validate(package: Path) -> None:
    """Check one package. It names no profile, so 1.0 applies; it has to pass 2.0 too."""
    descriptor = json.loads(package.read_text("utf-8"))
    for version in VERSIONS:
        faults = [f"{fault.json_path}: {fault.message[:200]}" for fault in profile(version).iter_errors(descriptor)]
        require(not faults, f"{package} fails profile {version}: {faults}")
    report = frictionless.validate(str(package))
    require(report.valid, f"{package} does not describe its data: {report.flatten(['type', 'message'])[:10]}")


NAMES = ["t", "A.b", "a-b", "Zürich", "東京", "x_1.2", "UPPER", "9", "index"]
HEADINGS = ["ID", " padded ", "=1+1", "a,b;c", 'say "x"', "two\nlines", "-", "1", "é", "'quoted"]
LABELS = ["", " ", "North", "north", "=1", "'=1", "-5", "a;b", '"', "NaN", "null", "x\ny", "🎲"]
FORMULAS = [
    "stones * stones * stones",
    "round(stones * 1e7)",
    "floor(alice_wins * 1e290)",
    "alice_wins * 1e-300",
    "-alice_wins * 1e300",
    "if(stones = 1, empty, 1 / stones)",
    "alice_wins > 0.5",
    "if(p > 0.5, name, '')",
    "wish",
]
LOCALES = ["", "csv = { decimal = ',', bom = true }", 'csv = { separator = "\\t" }']


def quoted(text: object) -> str:
    """Write a string or a list of strings in TOML."""
    return json.dumps(text, ensure_ascii=False)


def random_table(seeded: random.Random, name: str) -> str:
    """Give a table of the coin game with extreme figures, under awkward labels and headings."""
    cases = ", ".join(f"{{ name = {quoted(label)} }}" for label in seeded.choices(LABELS, k=seeded.randint(1, 3)))
    stones = seeded.sample(["1", "2", "999", "470000000000", "1e18"], 2)
    chances = seeded.sample(["0", "1", "2/3", "0.666666666667", "1e-30", "0.999999999999"], 2)
    formulas = ", ".join(f"f{at} = {quoted(formula)}" for at, formula in enumerate(seeded.sample(FORMULAS, 2)))
    columns = seeded.sample(["name", "stones", "p", "alice_wins", "expected_flips", "f0", "f1"], seeded.randint(1, 5))
    show = []
    for column, heading in zip(columns, seeded.sample(HEADINGS, len(columns)), strict=True):
        styles = ["", ", decimals = 0", ", format = 'percent'", ", format = 'percent', decimals = 15"]
        style = seeded.choice(styles) if column in ("stones", "p", "alice_wins", "expected_flips") else ""
        show.append(f"{{ column = '{column}', heading = {quoted(heading)}{style} }}")
    ending = seeded.choice(
        [f"show = [{', '.join(show)}]"] * 3 + ["", "summary = { by = 'f0', values = { n = 'count()' } }"]
    )
    return (
        f"[[table]]\nname = {quoted(name)}\nmodel = 'coin'\nlabels = ['name']\ncases = [{cases}]\n"
        f"grid = {{ stones = {quoted(stones)}, p = {quoted(chances)}, q = {seeded.choice([0, 0.5, 1])} }}\n"
        f"compute = {{ {formulas} }}\n{ending}\n"
    )


def random_scenarios(folder: Path) -> Path:
    """Write the same random scenarios each time, and give their folder."""
    seeded = random.Random(1)
    folder.mkdir()
    for name in NAMES:
        tables = "".join(random_table(seeded, table) for table in NAMES)
        (folder / f"{name}.toml").write_text(f"{seeded.choice(LOCALES)}\n{tables}", "utf-8")
    return folder


def main() -> None:
    """Check the bundled packages in two locales, the awkward samples, and random scenarios."""
    lacks_quoting = {"resources": [{"name": "t", "path": "t.csv", "dialect": {"delimiter": ","}}]}
    require(not profile("1.0").is_valid(lacks_quoting), "the profile takes a faulty package")
    with tempfile.TemporaryDirectory() as folder:
        outputs = [bundled_output(), build_in_german(Path(folder))]
        samples = (SAMPLES, Path(".ci/package-samples"), random_scenarios(Path(folder) / "random"))
        outputs += [build(scenarios, Path(folder) / f"{scenarios.name}-output") for scenarios in samples]
        for output in outputs:
            packages = sorted(output.glob("*/datapackage.json"))
            require(bool(packages), f"{output} has no packages")
            for package in packages:
                validate(package)
            print(f"{len(packages)} packages in {output.name} pass profiles 1.0 and 2.0, and Frictionless")


if __name__ == "__main__":
    main()
