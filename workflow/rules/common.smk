import json
import shlex
import sys

from snakemake.exceptions import WorkflowError

from coverleaf.bench.workflow import fingerprint
from coverleaf.bench.workflow import paths
from coverleaf.bench.workflow.planning import resources as needs
from coverleaf.bench.workflow.planning.config import for_run
from coverleaf.bench.workflow.planning.plan import Plan
from coverleaf.bench.workflow.running.supervise import supervise
from coverleaf.errors import InputError
from coverleaf.files import SHIPPED

try:
    plan = Plan(for_run(workflow.overwrite_configfiles, workflow.config_settings.config))
except InputError as error:
    raise WorkflowError(str(error)) from None

PYTHON = shlex.quote(sys.executable)
# Not a rule's parameter, since where a file came from is no reason to fetch it again.
MIRROR = shlex.quote(plan.config.get("mirror") or "")
# Snakemake limits the threads of BLAS, but not Numba's.
STEP = "printf %s {params.spec:q} | NUMBA_NUM_THREADS={threads} {PYTHON} -m coverleaf.bench.workflow "
TO_LOG = " > {log:q} 2>&1"
# For the rules whose progress or message belongs on the screen as well.
ALSO_TO_LOG = " 2>&1 | tee {log:q} >&2"


wildcard_constraints:
    dataset="[^/]+",
    method="[^/]+",
    suite="[^/]+",
    key="[0-9a-f]+",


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
    return unchanging(*(paths.FETCHED.format(name=name) for name in job.data.downloads))


def fit_inputs(job):
    data = [job.prepared, paths.description(job.prepared)] if job.prepared else []
    return unchanging(*data, *job.compiled.values(), job.encoder and job.encoder.receipt)


def gather_inputs(job):
    return [*job.records, *job.prepared, *job.compiled]


def report_page(suite):
    return paths.REPORT.format(suite=suite) + "/index.html"


def wider_results(wildcards):
    # The report on the papers also reads generalise's results, and its preview the references.
    files = []
    if wildcards.suite == "quick":
        references = SHIPPED / "reports/reference"
        files = [references / suite / "results.csv" for suite in ("paper", "generalise")]
    elif wildcards.suite not in ("generalise", "extended"):
        files = [Path(paths.REPORT.format(suite="generalise"), "results.csv")]
    return [fingerprint.checksum(file) for file in files if file.exists()]


def suite_files(suite):
    # Snakemake remakes a missing file only if a target names it, so the target names them all.
    suites = [suite, *plan.parts(suite)]
    ends = [*(paths.CHECKED.format(suite=name) for name in suites), *map(report_page, suites)]
    return lambda wildcards: [*ends, *plan.gather(suite).records]
