"""A suite's last step: fail if a job failed, and see to it that the next run tries it again."""

from pathlib import Path

from coverleaf.bench.workflow import paths
from coverleaf.bench.workflow.record import FAILURES, Record
from coverleaf.bench.workflow.specs import GatherJob
from coverleaf.errors import InputError


def check(job: GatherJob) -> None:
    descriptions = {prepared: paths.read_description(prepared) for prepared in job.prepared}
    unread = {prepared for prepared, about in descriptions.items() if "failure" in about}
    gaps = []
    for cell in {cell.record: cell for cell in job.cells}.values():
        path = Path(cell.record)
        record = Record.read(path, arrays=False)
        if record.status not in FAILURES:
            continue
        path.replace(path.with_suffix(".failed"))
        if cell.prepared in unread:
            gaps.append(f"{cell.dataset}: {record.message}")
        else:
            log = paths.record_log(cell.record)
            gaps.append(
                f"{cell.dataset}/{cell.method} {record.status}. {record.message} See {log}."
            )
    for prepared in unread:
        Path(prepared).unlink()
        if embedded := descriptions[prepared]["embedded"]:
            Path(embedded).unlink(missing_ok=True)
    if gaps:
        raise InputError("\n".join(["The report is written, but has gaps:", *dict.fromkeys(gaps)]))
    Path(paths.CHECKED.format(suite=job.suite)).touch()
    print(f"The report is {paths.REPORT.format(suite=job.suite)}/index.html")
