PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint browser

demo: .venv/base-installed
	$(BIN)/python -m launch.train --flagfile=demo.flags --workdir=runs/demo --overwrite
	$(BIN)/python -m launch.predict --model_dir=runs/demo --input=demo_news/target \
		--split=test --limit=3 --format=text

test: lint browser
	$(BIN)/python -m pytest --numprocesses=2 --dist=loadfile

lint: .venv/test-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# The page of answers is tested in Chromium. Only root, with apt, has it installed here.
browser:
	@if command -v chromium >/dev/null; then :; \
	elif [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null; then \
		apt-get update -qq && DEBIAN_FRONTEND=noninteractive \
		apt-get install -qq --yes --no-install-recommends chromium >/dev/null; \
	else echo "No chromium on PATH: the browser tests will be skipped."; fi

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/base-installed: setup.py | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/test-installed: setup.py | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dask,test]'
	touch $@
