"""Has real programs read the optional formats: polars, DuckDB and pandas, GitHub's Markdown parser, and LaTeX."""

import csv
import html
import re
import subprocess
import tempfile
import tomllib
from fractions import Fraction
from pathlib import Path
from urllib.parse import unquote

import cmarkgfm  # type: ignore[import-untyped]
import duckdb
import polars
from readers_support import SAMPLES, build, bundled_output, require


def is_written_as(value: object, text: str) -> bool:
    """Tell whether a Parquet value is what a CSV cell says, to the digits that the cell has."""
    if value is None or isinstance(value, str):
        return text in (value or "", f"'{value}")
    if isinstance(value, bool):
        return text == str(value).lower()
    assert isinstance(value, int | float)
    if not re.fullmatch(r"never|(1 in )?[-\d.e/]+%?", text):
        return False
    if text == "never":
        return value == 0
    if "/" in text:
        return abs(Fraction(text) - Fraction(value)) <= 1e-12
    exact = 1 / Fraction(value) if text.startswith("1 in ") else Fraction(value) * (100 if text.endswith("%") else 1)
    digits = text.removeprefix("1 in ").removesuffix("%")
    mantissa, _, exponent = digits.partition("e")
    last_digit = Fraction(10) ** (int(exponent or 0) - len(mantissa.partition(".")[2]))
    return abs(exact - Fraction(digits)) <= last_digit * Fraction(501, 1000)


def are_written_as(values: list[object], cells: list[str]) -> bool:
    """Tell whether some values are what some cells say, in any order."""
    left = list(cells)
    for value in values:
        cell = next((cell for cell in left if is_written_as(value, cell)), None)
        if cell is None:
            return False
        left.remove(cell)
    return not left


def compare_parquet(file: Path) -> int:
    """Check that polars and DuckDB find the CSV's values in a Parquet file, and count them."""
    frame = polars.read_parquet(file)
    rows = frame.rows()
    require(duckdb.read_parquet(str(file)).fetchall() == rows, f"polars and DuckDB read {file} differently")
    with file.with_suffix(".csv").open(encoding="utf-8", newline="") as text:
        header, *lines = csv.reader(text)
    if any("=" in name for name in header):
        cells = [cell for line in lines for name, cell in zip(header, line, strict=True) if "=" in name and cell]
        columns = [column.drop_nulls().to_list() for column in frame]
        require(any(are_written_as(values, cells) for values in columns), f"no column of {file} has its pivot's cells")
        return len(cells)
    require(frame.columns == header and len(rows) == len(lines), f"{file} has another shape than its CSV")
    for row, line in zip(rows, lines, strict=True):
        for value, cell in zip(row, line, strict=True):
            require(is_written_as(value, cell), f"{file} has {value!r} where its CSV has {cell!r}")
    return len(rows) * len(header)


def awkward_labels() -> list[str]:
    """Give the labels of the sample's first table, each on one line."""
    table = tomllib.loads((SAMPLES / "awkward.toml").read_text("utf-8"))["table"][0]
    return [case[table["labels"][0]].replace("\n", " ") for case in table["cases"]]


def check_markdown(report: Path) -> None:
    """Check that GitHub's parser gives each awkward label as one cell of text, with each address as it was typed."""
    labels, no_list = (
        cmarkgfm.github_flavored_markdown_to_html((report / name).read_text("utf-8"))
        for name in ("labels.md", "no-list.md")
    )
    cells = re.findall(r"<tr>\n<td[^>]*>(.*)</td>", labels)
    links = [link for cell in cells for link in re.findall(r'<a href="(.*?)">(.*?)</a>', cell)]
    for address, text in links:
        require(unquote(html.unescape(address)).endswith(html.unescape(text)), f"{text} leads to {address}")
    texts = [re.sub("</?a( .*?)?>", "", cell) for cell in cells]
    require(len(links) == 3 and not any("<" in text for text in texts), f"a label became markup: {cells}")
    require([html.unescape(text) for text in texts] == awkward_labels(), f"Markdown changed a label: {texts}")
    require("<p>- Alice, by " in no_list, f"a sentence became a list: {no_list}")


def check_polars(output: Path) -> int:
    """Check that polars loads each CSV with no options, or else that its page offers Parquet. Count the latter."""
    unread = []
    for table in sorted(output.glob("*/*.csv")):
        try:
            polars.read_csv(table)
        except polars.exceptions.ComputeError:
            unread.append(table)
    lacking = [
        str(own) for own in unread if f'"{own.stem}.parquet"' not in own.with_name("index.html").read_text("utf-8")
    ]
    require(not lacking, f'polars cannot load {lacking}: add formats = ["parquet"]')
    return len(unread)


def compiled(tables: list[Path], scratch: Path, preamble: str) -> str:
    """Compile some tables as one article, and give its text."""
    inputs = "\n".join(f"\\input{{{table}}}" for table in tables)
    article = (
        f"\\documentclass{{article}}{preamble}\\usepackage{{booktabs}}\\begin{{document}}\n{inputs}\n\\end{{document}}"
    )
    (scratch / "article.tex").write_text(article, "utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "article.tex"]
    ran = subprocess.run(command, cwd=scratch, capture_output=True, text=True, errors="replace")
    require(ran.returncode == 0, f"LaTeX stopped:\n{ran.stdout[-2000:]}")
    require("Overfull \\vbox" not in ran.stdout, "a table runs off the foot of its page")
    return subprocess.check_output(["pdftotext", "-layout", scratch / "article.pdf", "-"], text=True)


def check_latex(tables: list[Path], scratch: Path) -> None:
    """Compile every table with booktabs alone, and again with fonts whose text can be read back."""
    compiled(tables, scratch, "")
    text = compiled(tables, scratch, "\\usepackage[T1]{fontenc}\\usepackage{lmodern}")
    for label in ["a|b \\| c\\", "[x] *y* _z_ `w` <i>v</i> &amp;", "\\input{x}", "Café Zürich, Łódź", "[U+6771]"]:
        require(label in re.sub(" +", " ", text), f"LaTeX did not print {label}")


def run_recipes(output: Path) -> int:
    """Run the Python in docs/readers.md, from the folder above the output."""
    recipes = re.findall(r"```python\n(.*?)```", Path("docs/readers.md").read_text("utf-8"), re.DOTALL)
    for recipe in recipes:
        exec(recipe.replace('"output/', f'"{output}/').replace("'output/", f"'{output}/"), {})
    return len(recipes)


def main() -> None:
    """Run every check."""
    with tempfile.TemporaryDirectory() as folder:
        outputs = [bundled_output(), build(SAMPLES, Path(folder) / "samples")]
        compared = sum(compare_parquet(file) for output in outputs for file in sorted(output.glob("*/*.parquet")))
        require(compared > 0, "no Parquet values were compared")
        print(f"polars and DuckDB read {compared} Parquet values as the CSV has them")
        print(f"polars loads every CSV but {check_polars(outputs[0])}, which have Parquet beside them")
        check_markdown(outputs[1] / "awkward")
        tables = [table for output in outputs for table in sorted(output.glob("*/*.tex"))]
        check_latex(tables, Path(folder))
        print(f"LaTeX compiled {len(tables)} tables")
        recipes = run_recipes(outputs[0])
        require(recipes > 0, "docs/readers.md has no recipes")
        print(f"{recipes} recipes for loading a table ran")


if __name__ == "__main__":
    main()
