# Each target sets up what it needs in .venv, so it works alone on a fresh clone.
PYTHON ?= $(if $(filter Windows_NT,$(OS)),python,python3)
PORT ?= 8000
BIN := $(if $(filter Windows_NT,$(OS)),.venv/Scripts,.venv/bin)

.PHONY: demo book live-book test test-all lint bench tutorials slides

demo: .venv/has-run
	$(BIN)/act-numpy demo

book: .venv/has-book
	rm -rf build/book
	$(BIN)/act-numpy tutorials build/book --html

# Needs npm.
live-book: .venv/has-book
	rm -rf build/live-book
	$(BIN)/act-numpy tutorials build/live-book --html --live
	$(BIN)/python build/live-book/serve.py $(PORT)

test: .venv/has-dev
	$(BIN)/python -m pytest -n 2 --dist worksteal -m "not slow"

# Adds the trainings and the book. Tests that share one of those stay in one process.
test-all: test .venv/has-book
	$(BIN)/python -m pytest -n 2 --dist loadgroup -m slow

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/has-bench
	$(BIN)/python -m benchmarks

tutorials: .venv/has-dev
	$(BIN)/python -m tools.solutions
	$(BIN)/python -m tools.build $(CHAPTERS)

# Needs Node.js, and Chrome, Chromium or Edge.
slides: .venv/has-run
	npx --yes @marp-team/marp-cli@4 tutorials/slides.md --pdf --pdf-notes --allow-local-files --no-stdin
	$(BIN)/python -m tools.slides

.venv/has-run: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/has-dev .venv/has-book .venv/has-bench: .venv/has-%: .venv/has-run
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
