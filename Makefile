# Each target first makes .venv, with the locked versions, if it is not there.
PYTHON ?= python3
SUITE ?= quick
BIN := .venv/bin

.PHONY: run test lint lock

run: .venv/installed
	$(BIN)/coverleaf run $(SUITE) $(ARGS)

test: .venv/installed
	$(BIN)/pytest --numprocesses 2 --dist loadfile $(ARGS)

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

lock: .venv/installed
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip compile pyproject.toml --all-extras --quiet >/dev/null  # must install together
	$(BIN)/uv pip compile pyproject.toml --extra dev --extra embeddings --extra formats \
		--extra peers --extra slurm --universal --python-version 3.11 \
		--fork-strategy fewest --no-header --no-annotate --output-file requirements.lock

.venv/installed: pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 14))' || { \
		echo "The locked packages install on Python 3.11 to 3.14, and this is $$($(PYTHON) -V)."; \
		echo "Name another, as in: make PYTHON=python3.13"; exit 1; } >&2
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.lock
	$(BIN)/pip install --quiet --no-deps --editable .
	touch $@
