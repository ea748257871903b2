PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
ARM := .venv/arm
ACTIONLINT := .venv/actionlint/bin/actionlint
PER_OP ?= 40

.PHONY: run ci nightly bench test releases test-releases ladder confirm cross-check mutation lint format docs

run: $(INSTALLED)
	$(BIN)/mlir-harness run -n auto $(ARGS)

ci: $(INSTALLED)
	$(BIN)/mlir-harness ci -o build/suite

nightly: $(INSTALLED)
	$(BIN)/mlir-harness ci -o build/nightly --toolchain nightly --bisect

test: $(INSTALLED)
	$(BIN)/pytest -n auto tests -m 'not releases' $(ARGS)

# Debian's packages for 16, 19 and 22 come first, from .ci/packages.
releases: $(INSTALLED)
	$(BIN)/mlir-harness toolchains install 16 17 19 20 21 22

test-releases: releases
	$(BIN)/pytest -n auto tests -m releases $(ARGS)

ladder: $(INSTALLED)
	$(BIN)/python -m tools.ladder $(ARGS)

confirm: releases
	$(BIN)/python -m tools.confirm $(ARGS)

cross-check: $(INSTALLED) $(ARM)/installed
	$(BIN)/python -m tools.cross_check $(ARM)/bin $(PER_OP)

mutation: $(INSTALLED)
	$(BIN)/python -m tools.mutation $(ARGS)

bench: $(INSTALLED)
	$(BIN)/python -m tools.bench $(ARGS)

docs: $(INSTALLED)
	$(BIN)/python -m tools.doc_tables

lint: $(INSTALLED) $(ACTIONLINT)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(ACTIONLINT) .github/workflows/*.yml examples/*/.github/workflows/*.yml

format: $(INSTALLED)
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e '.[dev]'
	touch $@

# Arm's model pins an older numpy, so it has its own environment.
$(ARM)/installed:
	$(PYTHON) -m venv $(ARM)
	$(ARM)/bin/pip install --quiet --disable-pip-version-check tosa-tools==2026.11.0
	touch $@

$(ACTIONLINT): | $(INSTALLED)
	$(BIN)/python -m tools.install_actionlint .venv/actionlint
