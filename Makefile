PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint drift docs bench

run: .venv/app-installed
	$(BIN)/python cli.py $(ARGS)

test: .venv/dev-installed
	$(BIN)/python -m pytest -n auto --maxprocesses 4 $(ARGS)

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

drift: .venv/dev-installed
	$(BIN)/python -m tools.drift

docs: .venv/dev-installed
	$(BIN)/python -m tools.input_reference

bench: .venv/dev-installed
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/app-installed: requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/dev-installed: requirements.txt requirements-dev.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	touch $@
