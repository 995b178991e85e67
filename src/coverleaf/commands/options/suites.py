"""The options of `run`, and of whatever else starts the workflow."""

from pathlib import Path

from coverleaf.commands.options.grammar import AGAIN, Group, Parser, core_count


def add_run(parser: Parser) -> None:
    add = parser.add_argument
    add("suite", nargs="?", help="quick (default), paper, text, panel, speed, ..., or your own")
    add("--mirror", metavar="DIR", help="take the downloads from this folder")
    add(
        "--only", metavar="DATASET[/METHOD]", help="run just this part, or several joined by commas"
    )
    add_workflow(parser)


def add_workflow(parser: Parser) -> None:
    parser.epilog = "Arguments after -- go to Snakemake."
    add_configfile(parser)
    parser.add_argument("--cores", type=core_count, default="all", metavar="N", help="default: all")
    parser.add_argument("--profile", metavar="NAME", help="slurm, or a Snakemake profile's folder")


def add_configfile(parser: Parser | Group) -> None:
    parser.add_argument(
        "--configfile", **AGAIN, type=Path, metavar="FILE", help="merge this into the config"
    )
