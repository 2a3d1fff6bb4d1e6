PYTHON ?= python3
BIN = .venv/bin
IS_RECENT = -c 'import sys; sys.exit(sys.version_info < (3, 11))'

.PHONY: demo demos play notebooks theorems test test-slow test-deep lint bench docs extras

demo: .venv/with-test
	$(BIN)/python demos/lab.py

demos: .venv/with-test
	for lesson in demos/course/[0-9]*.py demos/[a-z]*.py; do $(BIN)/python $$lesson || exit 1; done

play: .venv/with-play
	@$(BIN)/python demos/play $(ONLY)

notebooks: .venv/with-notebooks
	$(BIN)/python docs/make_notebooks.py
	@echo "The notebooks are in demos/course/ and demos/. Open them in VS Code, with .venv as the kernel, or run:"
	@echo "    $(BIN)/python -m pip install jupyterlab"
	@echo "    $(BIN)/jupyter lab demos/course/00_vectors_and_matrices.ipynb --notebook-dir ."

theorems: .venv/with-test
	@$(BIN)/python -m pytest -q --sentences tests/theorems

test: .venv/with-test
	$(BIN)/python -m pytest -q -m "not slow"

test-slow: .venv/with-test
	$(BIN)/python -m pytest -q -m slow

test-deep: .venv/with-test
	$(BIN)/python -m pytest -q --hypothesis-profile=deep

lint: .venv/with-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/with-bench
	$(BIN)/python -m demos.benchmarks $(ONLY)

docs: .venv/with-notebooks .venv/with-interop
	$(BIN)/python docs/make_course.py
	$(BIN)/python docs/make_gallery.py
	$(BIN)/python docs/make_play.py
	$(BIN)/python docs/make_api.py

# With these installed, `make test` also tests against scikit-learn, SciPy, data frames, Dask and Jupyter.
extras: .venv/with-interop .venv/with-dask .venv/with-notebooks

$(BIN)/python:
	@$(PYTHON) $(IS_RECENT) || { echo "minidr needs Python 3.11 or later. Name one, as in: make demo PYTHON=python3.12"; exit 1; }
	$(PYTHON) -m venv .venv

.venv/with-%: setup.cfg | $(BIN)/python
	@$(BIN)/python $(IS_RECENT) || { echo ".venv was made with a Python older than 3.11. Delete it, and try again."; exit 1; }
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
