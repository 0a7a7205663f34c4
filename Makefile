PYTHON ?= python3
BIN := .venv/bin
PIP_INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: install demo test check format

install: .venv/installed

# All that the demo needs. The tools for tests and checks come with `install`.
.venv/runnable: pyproject.toml constraints.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(PIP_INSTALL) .
	$(BIN)/python -m compileall -q -x '(^|/)(\.[a-z]|tests/|benchmarks/)' .
	touch $@

.venv/installed: .venv/runnable
	$(PIP_INSTALL) '.[dev]'
	touch $@

# Read from the environment, so that the shell never parses the URL.
export URL
demo: .venv/runnable
	$(BIN)/agentlayer demo $${URL:+"$$URL"}

# Each core has a process of its own, so the threads of NumPy would only spin.
test: install
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --dist worksteal

check: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright
	$(BIN)/lint-imports

format: install
	$(BIN)/ruff check --fix --quiet .
	$(BIN)/ruff format .
