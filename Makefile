PYTHON ?= $(shell python3.14 -V >/dev/null 2>&1 && echo python3.14 || echo python3)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

# ARGS is for this make alone, not for one that a test or the benchmark starts.
unexport ARGS
MAKEOVERRIDES :=

.PHONY: run party test accept crash simulate bench lint pins

run: .venv/.run
	@exec $(BIN)/gamehall serve $(ARGS)

party: .venv/.run
	@exec $(BIN)/gamehall serve --party $(ARGS)

test: .venv/.dev
	$(BIN)/pytest $(ARGS)

accept: .venv/.dev
	@$(BIN)/python -m tests.maw.accept $(ARGS)

crash: .venv/.dev
	CRASH_KILLS=$(or $(KILLS),500) $(BIN)/pytest tests/crash/test_kills.py --timeout 0 -s

simulate: .venv/.dev
	@$(BIN)/python -m tests.simulation $(ARGS)

bench: .venv/.run
	@$(BIN)/python -m bench $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy --strict
	$(BIN)/lint-imports
	npm ci --no-audit --no-fund --silent
	npm run --silent check

# Move every pinned version to its latest release.
pins: .venv/.dev
	$(BIN)/uv pip compile pyproject.toml --all-extras --group dev --universal --upgrade \
		--no-header --no-annotate --quiet --output-file constraints.txt

.venv/.run: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 14) or sys.exit("Gamehall needs Python 3.14 or later. Name one: make PYTHON=/path/to/python3.14")'
	$(PYTHON) -m venv .venv
	$(INSTALL) --editable .
	@touch $@

.venv/.dev: .venv/.run
	$(INSTALL) --editable '.[postgres]' --group dev
	@touch $@
