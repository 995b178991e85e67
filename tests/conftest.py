import re
import shutil
import subprocess
import threading
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import openpyxl
import pytest


class Server(ThreadingHTTPServer):
    """Serves `files` on loopback. `faults[path]` lists how its next requests go wrong."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.files = {}
        self.faults = defaultdict(list)
        self.requests = []
        self.stalled = threading.Event()
        self.closing = threading.Event()

    def url(self, path):
        return f"http://127.0.0.1:{self.server_port}{path}"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests.append(self.path)
        fault = server.faults[self.path].pop(0) if server.faults[self.path] else None
        if self.path not in server.files or fault in (404, 503):
            self.send_error(fault or 404)
            return
        body = server.files[self.path]
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        half = body[: len(body) // 2]
        self.wfile.write({None: body, "corrupt": body[::-1], "cut": half, "stall": half}[fault])
        if fault == "stall":
            server.stalled.set()
            server.closing.wait(60)

    def log_message(self, *args):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()


@pytest.fixture
def save(tmp_path):
    """Write text or bytes exactly as given, and return the path."""

    def write(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def workbook(tmp_path):
    """Write sheets of rows, with number formats by cell, and return the path."""

    def write(sheets, formats=()):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
            for cell, number_format in dict(formats).items():
                sheet[cell].number_format = number_format
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return write


@pytest.fixture
def overflows(tmp_path):
    """Compiles LaTeX tables on the article class's page, and names those that stick out."""
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not on the PATH")

    def compiled(tables, points=10):
        body = "\n".join(
            f"\\typeout{{TABLE {name}}}\n{text}\\clearpage" for name, text in tables.items()
        )
        start = rf"\documentclass[{points}pt]{{article}}\usepackage{{booktabs}}\begin{{document}}"
        (tmp_path / "all.tex").write_text(f"{start}\n{body}\n\\end{{document}}", "utf-8")
        command = [
            "pdflatex",
            "-interaction=nonstopmode",
            "-halt-on-error",
            "-draftmode",
            "all.tex",
        ]
        done = subprocess.run(
            command, cwd=tmp_path, capture_output=True, errors="replace", timeout=120
        )
        assert done.returncode == 0, done.stdout[-1500:]
        logs = re.split("^TABLE ", done.stdout, flags=re.MULTILINE)[1:]
        assert len(logs) == len(tables)
        return [log.split()[0] for log in logs if "Overfull" in log]

    return compiled


@pytest.fixture(scope="session")
def make_encoder(tmp_path_factory):
    """A writer of folders that hold a tiny untrained encoder of four layers."""
    import torch
    import transformers
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import Dense, Pooling, Transformer

    def make(kind="bert", dense=False):
        folder = tmp_path_factory.mktemp(kind)
        tokens = ["[CLS]", "[PAD]", "[SEP]", "[UNK]", "[MASK]", *(f"w{n}" for n in range(60))]
        vocabulary = {token: place for place, token in enumerate(tokens)}
        transformers.BertTokenizer(vocabulary, model_max_length=32).save_pretrained(folder / "bare")
        sizes = {"hidden_size": 32, "num_hidden_layers": 4, "num_attention_heads": 2}
        sizes |= {"d_ff": 64, "d_kv": 16} if kind == "t5" else {"intermediate_size": 64}
        sizes |= {"attention_window": 8} if kind == "longformer" else {}
        config = transformers.AutoConfig.for_model(
            kind, vocab_size=len(tokens), pad_token_id=1, **sizes
        )
        torch.manual_seed(0)
        network = transformers.AutoModelForTextEncoding if kind == "t5" else transformers.AutoModel
        network.from_config(config).save_pretrained(folder / "bare")
        steps = [Transformer(str(folder / "bare")), Pooling(32), *[Dense(32, 8)] * dense]
        SentenceTransformer(modules=steps).save(str(folder / "whole"), create_model_card=False)
        return folder / "whole"

    return make


@pytest.fixture(scope="session")
def tiny(make_encoder):
    return make_encoder()
