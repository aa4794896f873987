# Each target sets up what it needs in .venv, so it works alone on a fresh clone.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench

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

.venv/has-run: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/has-dev .venv/has-bench: .venv/has-%: .venv/has-run
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
