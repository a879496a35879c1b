"""Records what a release makes of the scenarios in the folder of its version: record.py PROGRAM."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import openpyxl

HERE = Path(__file__).parent
SHARDS = 10


def names(report: Path) -> Iterator[list[str]]:
    """What a link, a formula or a program may refer to in a report."""
    for file in sorted(report.iterdir()):
        yield ["file", file.name]
    for anchor in re.findall(r' id="([^"]*)"', (report / "index.html").read_text("utf-8")):
        yield ["anchor", anchor]
    about, *tables = openpyxl.load_workbook(report / f"{report.name}.xlsx").worksheets
    yield ["sheet", about.title]
    for sheet in tables:
        yield ["sheet", sheet.title, *(str(cell.value) for cell in sheet[1])]
    for resource in json.loads((report / "datapackage.json").read_bytes())["resources"]:
        if "schema" in resource:
            fields = [field["name"] for field in resource["schema"]["fields"]]
            yield ["resource", resource["name"], resource["path"], *fields]


def main(program: Path) -> None:
    release = HERE / subprocess.check_output([program.resolve(), "--version"], text=True).split()[-1]

    def run(*arguments: str) -> None:
        subprocess.check_call([program.resolve(), *arguments], cwd=release)

    for made in ["expected", "rebuilt/output", "sweep/parts"]:
        shutil.rmtree(release / made, ignore_errors=True)

    with tempfile.TemporaryDirectory() as output:
        run("build", "scenarios", "--out", output)
        for report in filter(Path.is_dir, Path(output).iterdir()):
            expected = release / "expected" / report.name
            expected.mkdir(parents=True)
            for table in report.glob("*.csv"):
                shutil.copy(table, expected)
            lines = ["\t".join(name) + "\n" for name in names(report)]
            (expected / "names.txt").write_bytes("".join(lines).encode())

    run("build", "rebuilt", "--out", "rebuilt/output")
    for shard in range(1, SHARDS + 1):
        run("build", "sweep", "--shard", f"{shard}/{SHARDS}", "--out", "sweep/parts")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
