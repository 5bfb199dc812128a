# Every target installs what it needs into $(VENV). `make help` lists them.

# The first Python that is new enough, unless one is named: make run PYTHON=/path/to/python
PYTHON ?= $(shell for each in python3 python3.14 python3.13 python3.12 python3.11 python; do \
	$$each -c '$(IS_NEW_ENOUGH)' 2>/dev/null && echo $$each && exit; done; echo python3)
IS_NEW_ENOUGH = import sys; sys.exit(sys.version_info < (3, 11))
VENV ?= .venv
BIN = $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: help run test lint bench screenshots dist bundle deb clean

help: ## List the targets; most take ARGS="..."
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "make %-12s %s\n", $$1, $$2 }' Makefile

run: $(VENV)/has-app ## Open the window, or with ARGS run a command
	@$(BIN)/python -m deskfind $(ARGS)

# Where Qt lacks a system library, pytest would crash, and the app names the package to install.
test: $(VENV)/has-test ## Run the tests
	@$(BIN)/python -c 'import PySide6.QtWidgets' 2>/dev/null || $(BIN)/python -m deskfind
	$(BIN)/python -m pytest $(ARGS)

lint: $(VENV)/has-dev ## Check style, types and layers
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/has-bench ## Measure speed and size beside other engines
	$(BIN)/python -m tests.benchmarks $(ARGS)

screenshots: $(VENV)/has-test ## Remake docs/images from the folders in ARGS
	$(BIN)/python -m tests.ui.screenshots $(ARGS)

dist: $(VENV)/has-package ## Build the sdist and the wheel into dist/
	$(BIN)/python -m build

bundle: $(VENV)/has-package ## Build dist/deskfind/, which needs no Python
	$(BIN)/python -m PyInstaller --noconfirm --log-level WARN packaging/deskfind.spec

deb: bundle ## Build a Debian package of the bundle into dist/
	$(BIN)/python packaging/deb.py

clean: ## Remove the environment and all that was built
	rm -rf $(VENV) build dist

# Each of these files records that the app, or the extra of that name, is installed.
$(VENV)/has-%: pyproject.toml | $(VENV)/has-pip
	$(BIN)/python -m pip install --editable ".$(if $(filter-out app,$*),[$*])"
	@touch $@

$(VENV)/has-pip:
	@$(PYTHON) -c '$(IS_NEW_ENOUGH)' 2>/dev/null || { \
		echo "deskfind needs Python 3.11 or newer, and found: $$($(PYTHON) --version 2>&1)"; \
		echo "Install one, or name yours: make $(MAKECMDGOALS) PYTHON=/path/to/python"; \
		exit 1; } >&2
	@$(PYTHON) -c 'import ensurepip, venv' 2>/dev/null || { \
		echo "$(PYTHON) cannot make a virtual environment: its venv module is missing."; \
		echo "Debian, Ubuntu:  sudo apt install python3-venv"; \
		exit 1; } >&2
	$(PYTHON) -m venv $(VENV)
	@touch $@
