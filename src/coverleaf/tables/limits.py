"""How large a user's data may be. docs/files.md states the same figures."""

from coverleaf.errors import InputError

LIMITS = {
    "bytes": 500_000_000,
    "rows": 1_000_000,
    "columns": 10_000,
    "sparse features": 20_000_000,
    "classes": 10_000,
    "levels of taxonomy": 30,
}


def check_limit(what: str, count: int, where: str) -> None:
    if count > LIMITS[what]:
        raise InputError(f"{where} has more than {LIMITS[what]:,} {what}, which is the limit")
