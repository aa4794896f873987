# Each target sets up what it needs in .venv, so it works alone on a fresh clone.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench figures notebooks

demo: .venv/has-run
	$(BIN)/act-numpy demo

test: .venv/has-dev
	$(BIN)/python -m pytest

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/has-bench
	$(BIN)/python -m benchmarks

figures: .venv/has-run
	$(BIN)/python -m tutorials.build figures $(CHAPTERS)

notebooks: .venv/has-dev
	$(BIN)/python -m tutorials.build notebooks $(CHAPTERS)

.venv/has-run: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/has-dev .venv/has-bench: .venv/has-%: .venv/has-run
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
