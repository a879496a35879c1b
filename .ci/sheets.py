"""Sheets that real programs write give the same table as a clean file, or a message that names the cause.

Usage: sheets.py ODDSMITH
"""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import openpyxl
import pandas as pd  # type: ignore[import-untyped]
import xlsxwriter  # type: ignore[import-untyped]

HEADER = ["Casino", "Table", "decks", "soft_17", "blackjack_pays", "peek"]
ROWS: list[list[str | float]] = [
    ["Köln, Nord", "007", 6, "H17", 1.2, True],
    ["Köln, Nord", "008", 2, "H17", 1.2, True],
    ["Birch", "012", 1, "S17", 1.5, False],
]
NOTE = "Source: our own visits"
HIDDEN_ROW = "the row is hidden\n --> {file}[Sheet]:5:1"
SCENARIO = """
[[table]]
name = "t"
model = "blackjack"
cases = "{file}"
labels = ["Casino", "Table"]
columns = ["house_edge"]
"""


@dataclass
class Sample:
    """A file, and a part of each warning that it must give, or of its error."""

    file: str
    write: Callable[[Path], object]
    warns: tuple[str, ...] = ()
    refused_for: str | None = None
    # Where the format hides that 7 is shown as 007.
    loses_padding: bool = False


def frame() -> pd.DataFrame:
    return pd.DataFrame(ROWS, columns=HEADER)


def pandas_with_explanation(path: Path) -> None:
    with pd.ExcelWriter(path) as writer:
        pd.DataFrame({"column": HEADER, "meaning": "See the handbook"}).to_excel(writer, sheet_name="Read me")
        frame().to_excel(writer, sheet_name="Games", startrow=2, startcol=1)


def pandas_with_merges(path: Path, engine: str) -> None:
    frame().set_index(HEADER[:2]).to_excel(path, engine=engine)


def openpyxl_laid_out(path: Path, last_decks: str | int = 1) -> None:
    """A title, merged cells, a zero-padded label and a note."""
    workbook = openpyxl.Workbook()
    sheet = workbook.worksheets[0]
    sheet.append(["Tables in May"])
    sheet.append(HEADER)
    for row in ROWS:
        sheet.append([row[0], int(row[1]), *row[2:]])
        sheet.cell(sheet.max_row, 2).number_format = "000"
    sheet["C5"] = last_decks
    sheet["A7"] = NOTE
    for area in ["A1:F1", "A3:A4", "D3:D4", "E3:E4", "A7:F7"]:
        sheet.merge_cells(area)
    workbook.save(path)


def xlsxwriter_laid_out(path: Path, formula_result: int | None = 1) -> None:
    with xlsxwriter.Workbook(path) as workbook:
        sheet = workbook.add_worksheet()
        sheet.merge_range("A1:F1", "Tables in May")
        sheet.write_row(1, 0, HEADER)
        for line, row in enumerate(ROWS, start=2):
            sheet.write_row(line, 0, row)
            sheet.write(line, 1, int(row[1]), workbook.add_format({"num_format": "000"}))
        sheet.merge_range("D3:D4", "H17")
        sheet.write_formula("C5", "=2-1", None, formula_result or 0)
        sheet.write("A7", NOTE)


def through_libreoffice(write: Callable[[Path], object], form: str) -> Callable[[Path], None]:
    def convert(path: Path) -> None:
        source = path.parent / "source" / f"{path.stem}.xlsx"
        source.parent.mkdir()
        write(source)
        profile = f"-env:UserInstallation={(path.parent.parent / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", form, "--outdir", str(path.parent), str(source)]
        subprocess.run(command, check=True, capture_output=True)

    return convert


def with_formula(path: Path) -> None:
    openpyxl_laid_out(path, "=2-1")


def with_hidden_row(path: Path) -> None:
    openpyxl_laid_out(path)
    workbook = openpyxl.load_workbook(path)
    workbook.worksheets[0].row_dimensions[5].hidden = True
    workbook.create_sheet("Read me", 0).append(["See the handbook"])
    workbook.save(path)


def with_stored_zero(path: Path) -> None:
    xlsxwriter_laid_out(path, None)


def plain_workbook(path: Path) -> None:
    frame().to_excel(path)


SAMPLES = [
    Sample("pandas.csv", lambda path: frame().to_csv(path)),
    Sample("pandas-german.csv", lambda path: frame().to_csv(path, sep=";", decimal=",", encoding="utf-8-sig")),
    Sample("pandas-utf-16.tsv", lambda path: frame().to_csv(path, sep="\t", encoding="utf-16")),
    Sample("pandas.xlsx", plain_workbook),
    Sample("pandas.ods", plain_workbook),
    Sample("pandas-explained.xlsx", pandas_with_explanation),
    Sample("pandas-merged-openpyxl.xlsx", lambda path: pandas_with_merges(path, "openpyxl")),
    Sample("pandas-merged-xlsxwriter.xlsx", lambda path: pandas_with_merges(path, "xlsxwriter")),
    Sample("pandas-merged.ods", lambda path: pandas_with_merges(path, "odf")),
    Sample("openpyxl.xlsx", openpyxl_laid_out, ("note",)),
    Sample("openpyxl-formula.xlsx", with_formula, refused_for="never worked out"),
    Sample("xlsxwriter.xlsx", xlsxwriter_laid_out, ("note",)),
    Sample("xlsxwriter-zero.xlsx", with_stored_zero, refused_for="never worked out"),
    Sample("libreoffice.xlsx", through_libreoffice(with_formula, "xlsx"), ("note",)),
    Sample("libreoffice.ods", through_libreoffice(with_formula, "ods"), ("note",)),
    Sample(
        "libreoffice.xls", through_libreoffice(with_formula, "xls"), ("how it is shown", "note"), loses_padding=True
    ),
    Sample("hidden.xlsx", with_hidden_row, refused_for=HIDDEN_ROW),
    Sample("hidden.ods", through_libreoffice(with_hidden_row, "ods"), refused_for=HIDDEN_ROW),
    Sample("hidden.xls", through_libreoffice(with_hidden_row, "xls"), refused_for=HIDDEN_ROW),
    Sample("libreoffice.csv", through_libreoffice(plain_workbook, "csv:Text - txt - csv (StarCalc):44,34,76")),
]


def build(oddsmith: str, folder: Path, sample: Sample) -> tuple[subprocess.CompletedProcess[str], str]:
    """What the build said, and the table if it wrote one."""
    home = folder / sample.file.replace(".", "-")
    home.mkdir()
    sample.write(home / sample.file)
    (home / "r.toml").write_text(SCENARIO.format(file=sample.file))
    ran = subprocess.run([oddsmith, "build", "r.toml"], cwd=home, capture_output=True, text=True, check=False)
    table = home / "output" / "r" / "t.csv"
    return ran, table.read_text(encoding="utf-8") if table.exists() else ""


def is_right(sample: Sample, ran: subprocess.CompletedProcess[str], table: str, clean: str) -> bool:
    if sample.refused_for:
        return ran.returncode == 2 and sample.refused_for.format(file=sample.file) in ran.stderr and not table
    warnings = [line for line in ran.stderr.splitlines() if line.startswith("warning")]
    has_warnings = len(warnings) == len(sample.warns) and all(map(str.__contains__, warnings, sample.warns))
    if sample.loses_padding:
        for padded in (str(row[1]) for row in ROWS):
            clean = clean.replace(f",{padded},", f",{int(padded)},")
    return has_warnings and table == clean


def main() -> int:
    oddsmith, failures = str(Path(sys.argv[1]).resolve()), 0
    with tempfile.TemporaryDirectory() as scratch:
        ran, clean = build(oddsmith, Path(scratch), Sample("clean.csv", lambda path: frame().to_csv(path, index=False)))
        if clean.count("\n") != 1 + len(ROWS):
            sys.exit(f"the clean file gave no table:\n{ran.stderr}")
        for sample in SAMPLES:
            ran, table = build(oddsmith, Path(scratch), sample)
            if is_right(sample, ran, table, clean):
                print(f"ok      {sample.file}")
            else:
                failures += 1
                print(f"FAILED  {sample.file}\n{ran.stderr}{table}")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
