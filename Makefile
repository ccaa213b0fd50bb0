PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint

run: .venv/has-voices
	$(BIN)/python app.py

test: .venv/has-voices .venv/has-dev
	$(BIN)/pytest

lint: .venv/has-dev
	$(BIN)/ruff check . .ci/*.py
	$(BIN)/ruff format --check . .ci/*.py
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	$(PYTHON) -m venv .venv

# Installs the project with one of its extras, and again when the requirements change.
.venv/has-%: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@
