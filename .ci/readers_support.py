"""What the checks with outside readers share. Each takes the path of oddsmith, and maybe of the output to check."""

import shutil
import subprocess
import sys
from pathlib import Path

SCENARIOS = sorted(Path("scenarios").glob("*.toml"))
SAMPLES = Path(".ci/readers-samples")


def require(holds: bool, fault: str) -> None:
    """Stop with the fault unless the condition holds."""
    if not holds:
        sys.exit(f"{sys.argv[0]}: {fault}")


def bundled_output() -> Path:
    """Give the folder that the bundled scenarios were built into."""
    return Path(sys.argv[2] if len(sys.argv) > 2 else "output").resolve()


def build(scenarios: Path, output: Path) -> Path:
    """Build a folder of scenarios, and give the output folder."""
    subprocess.run([sys.argv[1], "build", "--quiet", scenarios, "--out", output], check=True)
    return output


def build_in_german(scratch: Path) -> Path:
    """Build the bundled scenarios with their CSV written for a German spreadsheet."""
    copies = Path(shutil.copytree("scenarios", scratch / "german-scenarios"))
    for file in copies.glob("*.toml"):
        file.write_bytes(b'csv = { separator = ";", decimal = ",", bom = true }\n' + file.read_bytes())
    return build(copies, scratch / "german")
