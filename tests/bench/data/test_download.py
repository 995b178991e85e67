import hashlib
import socket

import pytest

from coverleaf.bench.data.download import fetch
from coverleaf.errors import InputError

BODY = b"".join(b"%d,a\n" % row for row in range(2000))
SHA = hashlib.sha256(BODY).hexdigest()
FAULTS = {"cut": "failed", "corrupt": "wrong SHA-256", 404: "HTTP 404", 503: "HTTP 503"}


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr("pooch.core.time.sleep", lambda seconds: None)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_passing_fault_is_retried(server, tmp_path, fault, capsys):
    server.files["/a"] = BODY
    server.faults["/a"] = [fault, fault]
    fetch("x/a", [server.url("/a")], SHA, tmp_path / "a")
    assert (tmp_path / "a").read_bytes() == BODY
    assert len(server.requests) == 3
    assert "100%" in capsys.readouterr().err


@pytest.mark.parametrize("fault", FAULTS)
def test_a_lasting_fault_is_named_and_leaves_no_file(server, tmp_path, fault):
    server.files["/a"] = BODY
    server.faults["/a"] = [fault] * 3
    with pytest.raises(InputError, match=FAULTS[fault]):
        fetch("x/a", [server.url("/a")], SHA, tmp_path / "a")
    assert list(tmp_path.iterdir()) == []


def test_the_second_url_is_tried(server, tmp_path):
    server.files["/b"] = BODY
    fetch("x/a", [server.url("/a"), server.url("/b")], SHA.upper(), tmp_path / "a")
    assert (tmp_path / "a").read_bytes() == BODY


@pytest.mark.parametrize(
    ("mirrored", "requests"), [(BODY, []), (b"damaged", ["/a"])], ids=["good", "bad"]
)
def test_the_mirror_comes_first_and_is_checked(server, tmp_path, mirrored, requests):
    server.files["/a"] = BODY
    (tmp_path / "x").mkdir()
    (tmp_path / "x/a").write_bytes(mirrored)
    fetch("x/a", [server.url("/a")], SHA, tmp_path / "a", mirror=tmp_path)
    assert (tmp_path / "a").read_bytes() == BODY
    assert server.requests == requests


def test_no_network_names_the_file_the_url_and_the_mirror(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}/a"
        with pytest.raises(InputError) as error:
            fetch("x/a", [url], SHA, tmp_path / "a")
    assert all(part in str(error.value) for part in ("x/a", url, "--mirror", "mirror=DIR"))
