PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint

demo: .venv/base-installed
	$(BIN)/python -m launch.train --flagfile=demo.flags --workdir=runs/demo --overwrite
	$(BIN)/python -m launch.predict --model_dir=runs/demo --input=demo_news/target \
		--split=test --limit=3 --format=text

test: lint
	$(BIN)/python -m pytest --numprocesses=2 --dist=loadfile

lint: .venv/test-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/base-installed: setup.py | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/test-installed: setup.py | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dask,documents,serve,test,vectors]'
	touch $@
