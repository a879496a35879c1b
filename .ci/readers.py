"""Has LibreOffice read the bundled workbooks and CSV files, and a validator the bundled scenarios."""

import csv
import json
import re
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import jsonschema
import openpyxl
from readers_support import SCENARIOS, build_in_german, bundled_output, require

# Separator, quote, UTF-8, first line, column formats, locale, quoted cells as text, detect percentages.
ENGLISH_IMPORT = "CSV:44,34,76,1,,1033,false,true"
GERMAN_IMPORT = "CSV:59,34,76,1,,1031,false,true"

Sheet = list[list[object]]


def validate_scenarios(oddsmith: str) -> None:
    """Check that the schema takes every bundled scenario, and refuses a misspelt parameter."""
    schema = json.loads(subprocess.check_output([oddsmith, "schema"]))
    jsonschema.Draft7Validator.check_schema(schema)
    validator = jsonschema.Draft7Validator(schema)
    for scenario in SCENARIOS:
        validator.validate(tomllib.loads(scenario.read_text("utf-8")))
    misspelt = {"table": [{"name": "t", "model": "dealer", "grid": {"deks": 1}}]}
    require(not validator.is_valid(misspelt), "the schema takes a misspelt parameter")
    print(f"the schema takes {len(SCENARIOS)} scenarios")


def opened_in_libreoffice(files: list[Path], scratch: Path, options: list[str]) -> list[dict[str, Sheet]]:
    """Give each file's sheets as LibreOffice understood them. It exits 0 on a failure, but then saves nothing."""
    saved = Path(tempfile.mkdtemp(dir=scratch))
    profile = f"-env:UserInstallation={(scratch / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", *options, "--convert-to", "xlsx", "--outdir", str(saved)]
    subprocess.run([*command, *files], check=True, capture_output=True)
    workbooks = [openpyxl.load_workbook(saved / f"{file.stem}.xlsx") for file in files]
    return [{sheet.title: [list(row) for row in sheet.values] for sheet in workbook} for workbook in workbooks]


def count_same_numbers(table: Path, sheet: Sheet, reader: str) -> int:
    """Check a sheet against the committed CSV, and count the numbers compared."""
    resources = json.loads((table.parent / "datapackage.json").read_text("utf-8"))["resources"]
    fields = next(resource for resource in resources if resource["path"] == table.name)["schema"]["fields"]
    header, *rows = csv.reader(table.read_text("utf-8").splitlines())
    # A pivot's headers hold numbers, which take the locale's decimal mark too.
    names = [name.replace(".", ",") if reader == GERMAN_IMPORT else name for name in header]
    require(sheet[0] == list(names) and len(sheet) == 1 + len(rows), f"{reader}: {table} has another shape")
    compared = 0
    for row, cells in zip(rows, sheet[1:], strict=True):
        for field, text, cell in zip(fields, row, cells, strict=True):
            if text and field["type"] in ("number", "integer"):
                number = float(re.sub("%$", "e-2", text))
                is_same = isinstance(cell, int | float) and abs(cell - number) <= 1e-14 * abs(number)
                require(is_same, f"{reader}: {text} in {table} was read as {cell!r}")
                compared += 1
    return compared


def open_spreadsheets(german: Path, scratch: Path) -> None:
    """Open each workbook, and each CSV in the locale that it was written for."""
    compared = 0
    for scenario in SCENARIOS:
        report = bundled_output() / scenario.stem
        tables = sorted(report.glob("*.csv"))
        (workbook,) = opened_in_libreoffice([report / f"{scenario.stem}.xlsx"], scratch, [])
        compared += sum(count_same_numbers(table, workbook[table.stem], "the workbook") for table in tables)
        for folder, locale in [(report, ENGLISH_IMPORT), (german / scenario.stem, GERMAN_IMPORT)]:
            opened = opened_in_libreoffice([folder / table.name for table in tables], scratch, [f"--infilter={locale}"])
            for table, sheets in zip(tables, opened, strict=True):
                compared += count_same_numbers(table, next(iter(sheets.values())), locale)
    require(compared > 0, "no numbers were compared")
    print(f"LibreOffice read {compared} numbers as they were written")


def main(oddsmith: str) -> None:
    """Run every check."""
    with tempfile.TemporaryDirectory() as folder:
        validate_scenarios(oddsmith)
        open_spreadsheets(build_in_german(Path(folder)), Path(folder))


if __name__ == "__main__":
    main(sys.argv[1])
