"""Validates each Data Package: its descriptor against the standard's own profiles, and its data with Frictionless."""

import importlib.metadata
import json
import subprocess
import sys
import tempfile
from pathlib import Path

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
    ran = subprocess.run([sys.executable, "-m", "frictionless", "validate", package], capture_output=True, text=True)
    require(ran.returncode == 0, f"{package} does not describe its data:\n{ran.stdout}{ran.stderr}")


def main() -> None:
    """Check the bundled packages in two locales, and the awkward samples."""
    lacks_quoting = {"resources": [{"name": "t", "path": "t.csv", "dialect": {"delimiter": ","}}]}
    require(not profile("1.0").is_valid(lacks_quoting), "the profile takes a faulty package")
    with tempfile.TemporaryDirectory() as folder:
        outputs = [bundled_output(), build_in_german(Path(folder))]
        outputs += [build(samples, Path(folder) / samples.name) for samples in (SAMPLES, Path(".ci/package-samples"))]
        for output in outputs:
            packages = sorted(output.glob("*/datapackage.json"))
            require(bool(packages), f"{output} has no packages")
            for package in packages:
                validate(package)
            print(f"{len(packages)} packages in {output.name} pass profiles 1.0 and 2.0, and Frictionless")


if __name__ == "__main__":
    main()
