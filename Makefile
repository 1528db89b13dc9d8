PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test validate benchmark

demo: .venv/ready
	$(BIN)/neurorl compare gridworld --out results/demo

test: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy
	$(BIN)/pytest -n 2 --dist loadfile

validate: .venv/ready
	$(BIN)/pytest -m slow -s

benchmark: .venv/ready
	$(BIN)/python benchmarks/networks.py
	$(BIN)/python benchmarks/tabular.py
	$(BIN)/python benchmarks/scaling.py

.venv/ready: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
