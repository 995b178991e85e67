"""`python -m coverleaf.report GATHERED OUT` writes a report from gathered results."""

import argparse
import sys
from pathlib import Path

from coverleaf.bench.report.build import build
from coverleaf.errors import InputError

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Write a report from gathered results.")
    parser.add_argument(
        "gathered", type=Path, help="folder with results.csv, rows.csv.gz, run.json"
    )
    parser.add_argument("out", type=Path, help="folder for the report")
    arguments = parser.parse_args()
    try:
        build(arguments.gathered, arguments.out)
    except InputError as error:
        sys.exit(str(error))
