PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test browser lint

demo: .venv/base-installed
	$(BIN)/python -m launch.train --flagfile=demo.flags --workdir=runs/demo --overwrite
	$(BIN)/python -m launch.predict --model_dir=runs/demo --input=demo_news/target \
		--split=test --limit=3 --format=text
	$(BIN)/python -m launch.ask --documents=docs --format=text \
		--question="How large is the model that the first command downloads?" \
		--question="Which optimiser do the paper's networks use?" \
		--question="Who won the World Cup in 1998?" \
		|| { test $$? = 2 && echo "Skipped the questions about docs/, for the reason above."; }

test: lint browser
	$(BIN)/python -m pytest --numprocesses=2 --dist=loadfile

browser:
	bash .ci/get-browser

lint: .venv/test-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/base-installed: setup.py | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[documents]'
	touch $@

.venv/test-installed: setup.py | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile --editable '.[dask,documents,numba,ocr,serve,test,vectors]'
	touch $@
