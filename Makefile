# The first that will do. aiokafka 0.14, which Faust needs, has no wheels for Python 3.15.
PYTHON ?= $(shell for name in python3 python3.14 python3.13 python3.12 python3.11; do \
	$$name -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))' 2>/dev/null \
	&& echo $$name && break; done)
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
COMPILE := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate

.PHONY: help install install-train demo test lint format bench schemas pins dist

help: ## List these targets
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/\1|\2/p' Makefile | awk -F'|' '{printf "%-14s %s\n", $$1, $$2}'

install: .venv/.dev ## Build .venv, with the test tools and every input format

install-train: .venv/.train ## Add torch and the rest of what training needs

demo: .venv/.base ## Stream sample reviews through a local Kafka
	$(BIN)/reviewstream demo

test: .venv/.dev ## Run the tests; ARGS go to pytest
	$(BIN)/python -m pytest -m "not slow" $(ARGS)

lint: .venv/.train ## Check style, types and the import rule
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/.dev ## Format the code and apply safe fixes
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .

bench: .venv/.train ## Measure against the peers; DATA is the data folder
	$(BIN)/python -m benchmarks $(DATA) $(ARGS)

schemas: .venv/.base ## Rewrite the published JSON Schemas and AsyncAPI document
	$(BIN)/python -m reviewstream.schemas.published

pins: .venv/.dev ## Pin requirements/ after a change to pyproject.toml; ARGS=--upgrade for newer
	$(COMPILE) pyproject.toml --all-extras -o requirements/train.txt $(ARGS)
	$(COMPILE) pyproject.toml --extra dev --extra avro --extra parquet -c requirements/train.txt -o requirements/dev.txt
	$(COMPILE) pyproject.toml -c requirements/train.txt -o requirements/base.txt

dist: .venv/.dev ## Build the wheel into dist/
	$(BIN)/uv build --wheel

$(BIN)/python:
	$(if $(PYTHON),,$(error Needs Python 3.11 to 3.14. Name yours, as in: make PYTHON=/opt/bin/python3))
	$(PYTHON) -m venv .venv

.venv/.base: pyproject.toml requirements/base.txt | $(BIN)/python
	@echo "Installing reviewstream into .venv"
	@$(PIP) -r requirements/base.txt -e .
	@touch $@

.venv/.dev: requirements/dev.txt .venv/.base
	@echo "Installing the test tools"
	@$(PIP) -r $<
	@touch $@

# torch is several gigabytes, which uv unpacks far sooner than pip.
.venv/.train: requirements/train.txt .venv/.dev
	$(BIN)/uv pip install --python $(BIN)/python -r $<
	@touch $@
