PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test validate benchmark

demo: .venv/ready
	$(BIN)/neurorl compare gridworld --out results/demo

test: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy
	$(BIN)/pytest -n 2 --dist loadfile

validate: .venv/dev
	$(BIN)/pytest -m slow -s

benchmark: .venv/peers
	for name in peers parts tabular fitting scaling; do $(BIN)/python benchmarks/$$name.py || exit; done

.venv/ready: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/dev .venv/peers: .venv/ready
	$(BIN)/pip install --quiet --editable '.[$(notdir $@)]'
	touch $@
