"""Prints the licence notices of the crates that are linked into oddsmith, on any platform.

After a change of dependencies, run from the top of the checkout: python3 .ci/notices.py > LICENSE-CRATES
"""

import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import Any

NOTICE_FILE = re.compile(r"licen[cs]e|copying|copyright|notice", re.IGNORECASE)
OFFERS_MIT = re.compile(r"^MIT( OR |/)|( OR |/)MIT($| OR )")
RULE = "-" * 78

Package = dict[str, Any]


def cargo(*arguments: str) -> str:
    """Give what a cargo command prints."""
    return subprocess.check_output(["cargo", *arguments, "--locked"], encoding="utf-8")


def linked_crates() -> list[Package]:
    """Give the crates whose code ends up in the program. Macros and build scripts only run while it is built."""
    tree = cargo("tree", "--target=all", "--edges=normal,no-proc-macro", "--prefix=none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()[1:]}
    packages = json.loads(cargo("metadata", "--format-version=1"))["packages"]
    return [package for package in packages if (package["name"], f"v{package['version']}") in linked]


def notices(crate: Package) -> list[str]:
    """Give the texts that a crate asks to have passed on. Where it offers MIT in place of Apache, we take MIT."""
    folder = Path(crate["manifest_path"]).parent
    files = sorted(file for file in folder.iterdir() if NOTICE_FILE.match(file.name) and file.is_file())
    has_mit = any("MIT" in file.name.upper() for file in files)
    if has_mit and OFFERS_MIT.search(crate["license"] or "") and " AND " not in crate["license"]:
        files = [file for file in files if "APACHE" not in file.name.upper()]
    if not files:
        authors = ", ".join(author.split(" <")[0] for author in crate["authors"]) or f"the authors of {crate['name']}"
        return [f"By {authors}, under {crate['license']}.\nIts package has no licence file; see {crate['repository']}"]
    return ["\n".join(line.rstrip() for line in file.read_text("utf-8").splitlines()).strip("\n") for file in files]


def main() -> None:
    """Print each distinct text once, under the crates that it belongs to."""
    crates_of: dict[str, list[str]] = defaultdict(list)
    for crate in sorted(linked_crates(), key=lambda crate: (crate["name"], crate["version"])):
        for text in notices(crate):
            crates_of[text].append(f"{crate['name']} {crate['version']} ({crate['license']})")
    print("oddsmith is linked with Rust's standard library (MIT OR Apache-2.0), and with the crates below.")
    for text, crates in crates_of.items():
        print("", RULE, *crates, RULE, "", text, sep="\n")


if __name__ == "__main__":
    main()
