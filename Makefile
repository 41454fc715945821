PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test bench

demo: .venv/installed
	$(BIN)/prufer encode examples/Kiln.java --unit function --scheme syntactic
	$(BIN)/prufer show examples/Kiln.java --function stoke

test: .venv/installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q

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
