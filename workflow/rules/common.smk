import json
import re
import sys
from pathlib import Path

from snakemake.exceptions import WorkflowError

from coverleaf.bench.report import REFERENCES_READ
from coverleaf.bench.workflow import fingerprint, paths
from coverleaf.bench.workflow.planning import resources as needs
from coverleaf.bench.workflow.planning.config import for_run
from coverleaf.bench.workflow.planning.plan import Plan
from coverleaf.bench.workflow.planning.spelling import check_spelling
from coverleaf.bench.workflow.running import deliver
from coverleaf.bench.workflow.running.supervise import supervise
from coverleaf.errors import InputError
from coverleaf.files import PACKAGE, SHIPPED

if workflow.modifier.modify_path(paths.RECORD) != paths.RECORD:
    raise WorkflowError("Coverleaf's rules take no `prefix`. Use `--directory` to move their files.")

try:
    if workflow.modifier.is_main_snakefile():
        # Snakemake has read these files as YAML 1.1, in which 1e-3 is text, so they are read again.
        plan = Plan(for_run(workflow.overwrite_configfiles, workflow.config_settings.config))
    else:  # as a module, it has no business with its caller's config files
        plan = Plan(for_run([], config))
except InputError as error:
    raise WorkflowError(str(error)) from None


wildcard_constraints:
    dataset="[^/]+",
    method="[^/]+",
    stem="[^/]+",
    key="[0-9a-f]+",
    suite="|".join(map(re.escape, plan.config["suites"])),
    name="|".join(map(re.escape, plan.downloads)),


def logged(command, show=True):
    """The command with its output in the rule's log, and on the screen too if it is to `show`."""
    return f"{command} 2>&1 | tee {{log:q}} >&2" if show else f"{command} > {{log:q}} 2>&1"


def step(arguments, show=True, variables=""):
    """The command for a step of coverleaf.bench.workflow, which is told the rule's `spec`."""
    # Snakemake limits the threads of BLAS, but not Numba's. -P keeps out the folder's own files.
    run = "NUMBA_NUM_THREADS={threads} {params.python:q} -P -m coverleaf.bench.workflow"
    return logged(f"printf %s {{params.spec:q}} | {variables} {run} {arguments}", show)


# Snakemake reruns no job for a change in a parameter that takes `output`. That suits the next two.
def python(wildcards, output):
    return sys.executable


def mirror(wildcards, output):
    return plan.config.get("mirror") or ""


def retry(receipt, file=None):
    """A parameter that changes, and so reruns a fetch, if the fetch failed or its `file` is gone.

    Receipts are temporary, but Snakemake keeps them after a run that did not pass its checkpoints.
    """

    def date_if_outdated(wildcards):
        path = Path(receipt.format(**wildcards))
        is_gone = file is not None and not Path(file.format(**wildcards)).exists()
        if path.exists() and (is_gone or path.stat().st_size):
            return path.stat().st_mtime_ns
        return None

    return date_if_outdated


def download_spec(wildcards):
    return plan.downloads[wildcards.name].to_json()


def encoder_job(wildcards):
    return plan.shared(paths.ENCODER.format(**wildcards))


def embed_job(wildcards):
    return plan.shared(paths.EMBEDDED.format(**wildcards))


def prepare_job(wildcards):
    return plan.job(paths.PREPARED.format(**wildcards), wildcards.dataset)


def fit_job(wildcards):
    return plan.job(paths.RECORD.format(**wildcards), wildcards.dataset)


def unchanging(*files):
    # These are named by their content, so their dates mean nothing.
    return [ancient(file) for file in files if file]


def fetched(job):
    # No receipt is `ancient`: a fetch that is tried again must rerun the jobs that wait for it.
    return [paths.FETCHED.format(name=name) for name in job.data.downloads]


def fit_inputs(job):
    data = [job.prepared, paths.description(job.prepared)] if job.prepared else []
    receipts = [job.encoder.receipt] if job.encoder else []
    return [*unchanging(*data, *job.compiled.values()), *receipts]


def gather_inputs(job):
    check_spelling(job.config)
    return [*job.records, *job.prepared, *job.compiled]


def references(wildcards):
    folders = [SHIPPED / "reports/reference" / s for s in REFERENCES_READ.get(wildcards.suite, [])]
    return [folder / file for folder in folders for file in ("results.csv", "run.json")]


def report_code(wildcards):
    folders = PACKAGE / "bench/report", PACKAGE / "pages", SHIPPED / "data/published"
    return fingerprint.folders(*folders), fingerprint.checksum(PACKAGE / "report.py")


def composed(suite):
    """The folder of a suite's composed report. Until it is made, Snakemake puts off the caller."""
    return Path(checkpoints.compose_report.get(suite=suite).output[0])


def caption(kind):
    return lambda wildcards: deliver.caption(composed(wildcards.suite), kind, wildcards.stem)


def figures_and_tables(suite):
    return deliver.figures_and_tables(composed(suite), suite)


def downloads(suite):
    # Only after a run with no gap. Before, they are left to `try_download`.
    checkpoints.check.get(suite=suite)
    return [paths.DOWNLOAD.format(name=name) for name in plan.downloads_of(suite)]


def suite_files(suite):
    """Input functions for all of a suite's files: Snakemake remakes only those that a target names."""
    suites = [suite, *plan.parts(suite)]
    ends = [paths.CHECKED, *(f"{paths.REPORT}/{file}" for file in paths.REPORT_FILES)]
    return [
        lambda wildcards: expand(ends, suite=suites) + plan.gather(suite).records,
        lambda wildcards: [file for name in suites for file in figures_and_tables(name)],
        lambda wildcards: downloads(suite),
    ]
