import json
import shlex
import sys

from snakemake.exceptions import WorkflowError

from coverleaf.bench import fingerprint, resources as needs
from coverleaf.bench.plan import Plan
from coverleaf.errors import InputError
from coverleaf.files import SHIPPED

try:
    plan = Plan(config)
except InputError as error:
    raise WorkflowError(str(error)) from None

PYTHON = shlex.quote(sys.executable)
# Not a rule's parameter, since where a file came from is no reason to fetch it again.
MIRROR = shlex.quote(config.get("mirror") or "")
# Snakemake limits the threads of BLAS, but not Numba's.
STEP = "printf %s {params.spec:q} | NUMBA_NUM_THREADS={threads} {PYTHON} -m coverleaf.bench "


wildcard_constraints:
    dataset="[^/]+",
    method="[^/]+",
    suite="[^/]+",
    key="[0-9a-f]+",


def prepare_job(wildcards):
    output = f"results/prepared/{wildcards.dataset}/{wildcards.key}.joblib"
    return plan.job(output, wildcards.dataset)


def fit_job(wildcards):
    output = f"results/records/{wildcards.dataset}/{wildcards.method}/{wildcards.key}.npz"
    return plan.job(output, wildcards.dataset)


def records(suite):
    return [file for file in plan.gather(suite).inputs if file.endswith(".npz")]


def suite_files(suite):
    # Snakemake remakes a missing file only if a target names it, so the target names them all.
    ends = [f"results/checked/{suite}", f"reports/{suite}/index.html"]
    return lambda wildcards: [*ends, *records(suite)]
