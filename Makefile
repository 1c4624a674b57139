PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint

demo: .venv/base-installed
	$(BIN)/python -m launch.train --flagfile=demo.flags --workdir=runs/demo --overwrite
	$(BIN)/python -m launch.evaluate --model_dir=runs/demo --data=demo_news/target --show=3

test: lint
	$(BIN)/python -m pytest --numprocesses=2 --dist=loadfile

lint: .venv/test-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/base-installed: setup.py | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/test-installed: setup.py | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dask,test]'
	touch $@
