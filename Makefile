PYTHON ?= $(shell python3.14 -V >/dev/null 2>&1 && echo python3.14 || echo python3)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: run party test lint pins

run: .venv/.run
	@exec $(BIN)/gamehall serve $(ARGS)

party: .venv/.run
	@exec $(BIN)/gamehall serve --party $(ARGS)

test: .venv/.dev
	$(BIN)/pytest $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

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
