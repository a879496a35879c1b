"""Has LibreOffice read the bundled workbooks and CSV files, and a validator the bundled scenarios."""

import csv
import json
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from fractions import Fraction
from pathlib import Path

import jsonschema
import openpyxl
from readers_support import SAMPLES, SCENARIOS, build, build_in_german, bundled_output, require

# Separator, quote, UTF-8, first line, column formats, locale, quoted cells as text, "Detect special numbers".
# As docs/publishing.md advises, the last is off.
ENGLISH_IMPORT = "CSV:44,34,76,1,,1033,false,false"
GERMAN_IMPORT = "CSV:59,34,76,1,,1031,false,false"
WORKBOOK = "the workbook"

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


def converted(files: list[Path], scratch: Path, options: list[str]) -> Path:
    """Have LibreOffice save some files anew, and give their folder. It exits 0 on a failure, but then saves nothing."""
    saved = Path(tempfile.mkdtemp(dir=scratch))
    profile = f"-env:UserInstallation={(scratch / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", *options, "--outdir", str(saved)]
    subprocess.run([*command, *files], check=True, capture_output=True)
    return saved


def opened_in_libreoffice(files: list[Path], scratch: Path, options: list[str]) -> list[dict[str, Sheet]]:
    """Give each file's sheets as LibreOffice understood them."""
    saved = converted(files, scratch, [*options, "--convert-to", "xlsx"])
    workbooks = [openpyxl.load_workbook(saved / f"{file.stem}.xlsx") for file in files]
    return [{sheet.title: [list(row) for row in sheet.values] for sheet in workbook} for workbook in workbooks]


def is_read_as_written(text: str, cell: object, reader: str) -> bool:
    """Tell whether a cell is the number that a CSV's text says, or else that very text."""
    if isinstance(cell, bool):
        return str(cell).lower() == text
    if not isinstance(cell, int | float):
        # A German CSV has decimal commas, and a workbook's flags are saved as formulas.
        return str(cell or "").replace(",", ".") in (text.replace(",", "."), f"={text.upper()}()")
    if not re.fullmatch(r"[-\d.e/]+%?", text):
        return False
    number = float(Fraction(text.removesuffix("%")) / (100 if text.endswith("%") else 1))
    # The workbook keeps the digits of a chance that the CSV rounds to 0 or to 1.
    is_unrounded = reader == WORKBOOK and number in (0, 1) and "." in text and abs(cell - number) < 0.05
    return is_unrounded or abs(cell - number) <= 1e-14 * abs(number)


def count_same_numbers(table: Path, sheet: Sheet, reader: str) -> int:
    """Check that no cell of a sheet differs from the CSV, and that its numbers are numbers. Count those."""
    resources = json.loads((table.parent / "datapackage.json").read_text("utf-8"))["resources"]
    fields = next(resource for resource in resources if resource["path"] == table.name)["schema"]["fields"]
    header, *rows = csv.reader(table.read_text("utf-8").splitlines())
    # A pivot's headers hold numbers, which take the locale's decimal mark too.
    names = [name.replace(".", ",") if reader == GERMAN_IMPORT else name for name in header]
    require(sheet[0] == list(names) and len(sheet) == 1 + len(rows), f"{reader}: {table} has another shape")
    compared = 0
    for row, cells in zip(rows, sheet[1:], strict=True):
        for field, text, cell in zip(fields, row, cells, strict=True):
            # Only the workbook can tell a spreadsheet that a percentage is a number.
            is_number = (
                bool(text) and field["type"] in ("number", "integer") and (reader == WORKBOOK or "%" not in text)
            )
            is_same = is_read_as_written(text, cell, reader) and (isinstance(cell, int | float) or not is_number)
            require(is_same, f"{reader}: {text} in {table} was read as {cell!r}")
            compared += is_number
    return compared


def open_spreadsheets(german: Path, scratch: Path) -> None:
    """Open each workbook, and each CSV in the locale that it was written for."""
    tables = [table for scenario in SCENARIOS for table in sorted((bundled_output() / scenario.stem).glob("*.csv"))]
    reports = sorted({table.parent for table in tables})
    workbooks = opened_in_libreoffice([report / f"{report.name}.xlsx" for report in reports], scratch, [])
    sheets_of = dict(zip(reports, workbooks, strict=True))
    compared = sum(count_same_numbers(table, sheets_of[table.parent][table.stem], WORKBOOK) for table in tables)
    for output, locale in [(bundled_output(), ENGLISH_IMPORT), (german, GERMAN_IMPORT)]:
        # LibreOffice is slow to start, so it gets all the tables at once, under names that differ.
        copies = [scratch / f"{number}.csv" for number in range(len(tables))]
        for table, copy in zip(tables, copies, strict=True):
            shutil.copy(output / table.parent.name / table.name, copy)
        opened = opened_in_libreoffice(copies, scratch, [f"--infilter={locale}"])
        for table, sheets in zip(tables, opened, strict=True):
            compared += count_same_numbers(table, next(iter(sheets.values())), locale)
    require(compared > 0, "no numbers were compared")
    print(f"LibreOffice read {compared} numbers as they were written")


def check_traps(report: Path, scratch: Path) -> None:
    """Check values that look like dates and times, fractions and tiny chances, as the docs say to open them."""
    table = report / "spreadsheet-traps.csv"
    # The first column's type is set to Text, which is 2.
    (sheets,) = opened_in_libreoffice([table], scratch, [f"--infilter={ENGLISH_IMPORT.replace(',,', ',1/2,')}"])
    require(sheets[table.stem][-1][:3] == ["007", 12, "1/36"], f"LibreOffice changed {sheets[table.stem][-1]}")
    count_same_numbers(table, sheets[table.stem], ENGLISH_IMPORT)
    (sheets,) = opened_in_libreoffice([table], scratch, [f"--infilter={ENGLISH_IMPORT.removesuffix('false')}true"])
    require(sheets[table.stem][1][0] != "6:5", '"Detect special numbers" no longer changes 6:5, so this shows nothing')

    workbook = Path(shutil.copy(report / "awkward.xlsx", scratch))
    (sheets,) = opened_in_libreoffice([workbook], scratch, [])
    count_same_numbers(table, sheets[table.stem], WORKBOOK)
    chances = [row[2] for row in sheets[table.stem][1:]]
    require(abs(sum(chance for chance in chances if isinstance(chance, float)) - 3) < 1e-12, "fractions do not add up")
    # The filter's ninth setting saves cells as they are shown, and its last saves every sheet.
    as_shown = "csv:Text - txt - csv (StarCalc):44,34,76,1,,1033,false,true,true,false,false,-1"
    shown = (converted([workbook], scratch, ["--convert-to", as_shown]) / f"awkward-{table.name}").read_text("utf-8")
    require(shown.splitlines()[1].replace(" ", "") == "6:5,2,1/36,2.78E-26", f"LibreOffice shows {shown[:200]}")
    print("LibreOffice keeps dates, times, fractions and tiny chances as they were written")


def main(oddsmith: str) -> None:
    """Run every check."""
    with tempfile.TemporaryDirectory() as folder:
        validate_scenarios(oddsmith)
        check_traps(build(SAMPLES, Path(folder) / "samples") / "awkward", Path(folder))
        open_spreadsheets(build_in_german(Path(folder)), Path(folder))


if __name__ == "__main__":
    main(sys.argv[1])
