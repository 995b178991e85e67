"""How much more memory this process may take.

Containers and SLURM limit a process through Linux's control groups, of which psutil knows nothing.
"""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

import psutil

MEMBERSHIP = Path("/proc/self/cgroup")
GROUPS = Path("/sys/fs/cgroup")
# By controller, which version 2 leaves unnamed: the files of the limit and of the use, and the
# prefix of the lines of memory.stat that count the groups below too.
_FILES = {
    "": ("memory.max", "memory.current", ""),
    "memory": ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
}


def free_memory() -> int:
    """In bytes: what the machine has free, or less if a group's limit is nearer."""
    return max(0, min([psutil.virtual_memory().available, *_rooms()]))


def _rooms() -> Iterator[int]:
    """The room in each group that has a limit, from this process's own up to the root.

    SLURM limits the job, some levels above the task. A container sees its own group as the root.
    """
    for line in MEMBERSHIP.read_text().splitlines() if MEMBERSHIP.exists() else ():
        _, controller, path = line.split(":", 2)
        if controller in _FILES:
            own = PurePosixPath(path.lstrip("/"))
            for group in (own, *own.parents):
                with suppress(OSError, ValueError):  # no such group here, or its limit is "max"
                    yield _room(GROUPS / controller / group, *_FILES[controller])


def _room(group: Path, limit: str, use: str, prefix: str) -> int:
    room = int((group / limit).read_text()) - int((group / use).read_text())
    with suppress(OSError):
        # The use includes cached files, which the system drops before it kills anything.
        counts = dict(line.split() for line in (group / "memory.stat").read_text().splitlines())
        room += sum(int(counts.get(prefix + kind, 0)) for kind in ("active_file", "inactive_file"))
    return room
