PYTHON ?= python3
BIN := .venv/bin
# Without bytecode, each process that a test starts compiles TensorFlow afresh.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test browser lint

demo: .venv/base-installed
	$(BIN)/mcmemnet ask --each --documents=examples/leases --examples=examples/begun.csv \
		--output=runs/filled.xlsx --overwrite --format=text \
		|| { test $$? = 2 && echo "Skipped the table, for the reason above."; }
	$(BIN)/mcmemnet train --flagfile=demo.flags --workdir=runs/demo --overwrite
	$(BIN)/mcmemnet predict --model_dir=runs/demo --input=demo_news/target \
		--split=test --limit=3 --format=text

# Each process keeps to one core, as idle threads of BLAS and ONNX Runtime spin.
test: lint browser
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses=2 --dist=loadfile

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
