from types import SimpleNamespace

import psutil
import pytest

from coverleaf.kernel import memory

HOST = 10_000


def second(limit, use, cached=0):
    stat = f"anon 1\nactive_file {cached}\ninactive_file {cached}\n"
    return {"memory.max": limit, "memory.current": use, "memory.stat": stat}


def first(limit, use, cached=0):
    stat = f"inactive_file 1\ntotal_inactive_file {cached}\n"
    return {"memory.limit_in_bytes": limit, "memory.usage_in_bytes": use, "memory.stat": stat}


MACHINES = {
    "no Linux": (None, {}, HOST),
    "no limit": ("0::/user", {"user": second("max", 5)}, HOST),
    "no limit, version 1": ("4:memory:/", {"memory": first(2**63 - 4096, 5)}, HOST),
    "a container": ("0::/", {".": second(900, 500, cached=100)}, 600),
    "a container, version 1": (
        "5:cpu,cpuacct:/docker/a\n4:memory:/docker/a\n0::/",
        {"memory": first(900, 500, cached=100)},
        500,
    ),
    "a SLURM job": (
        "0::/job/step/task",
        {"job": second(700, 400), "job/step": second(700, 50), "job/step/task": second("max", 50)},
        300,
    ),
    "past the limit": ("0::/", {".": second(900, 950)}, 0),
}


@pytest.mark.parametrize("machine", MACHINES)
def test_free_memory_is_the_least_room_under_any_limit(tmp_path, monkeypatch, machine):
    membership, groups, expected = MACHINES[machine]
    if membership:
        (tmp_path / "cgroup").write_text(membership + "\n")
    for group, files in groups.items():
        (tmp_path / group).mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            (tmp_path / group / name).write_text(f"{content}".strip() + "\n")
    monkeypatch.setattr(memory, "MEMBERSHIP", tmp_path / "cgroup")
    monkeypatch.setattr(memory, "GROUPS", tmp_path)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=HOST))
    assert memory.free_memory() == expected
