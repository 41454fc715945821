PYTHON ?= python3
BIN := .venv/bin
# These run a second time, with kernels that check every index.
KERNEL_TESTS := tests/codec tests/trees tests/schemes tests/adapters tests/corpus/test_copies.py

.PHONY: demo test all-tests kernel-tests bench

demo: .venv/installed
	$(BIN)/prufer encode examples/Kiln.java --unit function --scheme syntactic
	$(BIN)/prufer show examples/Kiln.java --function stoke

test: .venv/installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(MAKE) --jobs=2 all-tests kernel-tests

all-tests: .venv/installed-test
	$(BIN)/pytest -q

kernel-tests: .venv/installed-test
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest -q -p no:cacheprovider $(KERNEL_TESTS)

bench: .venv/installed-test
	$(BIN)/python benchmarks/speed.py --publish \
		--folder "$(or $(FOLDER),$(error name a folder of Java files: make bench FOLDER=...))" \
		$(if $(METHODS),--methods "$(METHODS)")

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-test: .venv/installed
	$(BIN)/pip install --quiet --editable '.[test]'
	touch $@
