# Needs make and either uv or any Python 3 with pip, and Node.js 26 for the page. uv finds or
# downloads the interpreter that .python-version names. The rest is installed as pinned.
PYTHON ?= python3
BIN := .venv/bin
UV := $(or $(shell command -v uv),.uv/bin/uv)
LOCK := pyproject.toml --universal --no-header --no-annotate --quiet --upgrade

.PHONY: run web test lint bench lock

run: .venv/run
	@$(BIN)/tutor

web: .venv/run web/dist/index.html
	@$(BIN)/tutor serve

# Tests that need a browser, a database server or a coding agent skip without it. .ci/run has all.
test: .venv/dev $(if $(shell command -v npm),web/dist/index.html)
	$(BIN)/pytest --numprocesses auto --dist worksteal $(TESTS)

lint: .venv/dev web/node_modules/.package-lock.json
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	cd web && npm run --silent lint && npm test --silent

bench: .venv/dev
	$(BIN)/python -m benchmarks $(BENCH)

lock: .venv/pyvenv.cfg
	$(UV) pip compile $(LOCK) --extra ocr --group dev --output-file requirements/dev.txt
	$(UV) pip compile $(LOCK) --constraint requirements/dev.txt --output-file requirements/run.txt

# Runs outside the checkout, where a pyenv shim would fail if .python-version is not installed.
.uv/bin/uv:
	cd / && $(PYTHON) -m venv "$(CURDIR)/.uv"
	.uv/bin/python -m pip install --quiet uv==0.14.1

.venv/pyvenv.cfg: .python-version | $(UV)
	@$(UV) venv --quiet --clear .venv

.venv/run .venv/dev: .venv/%: requirements/%.txt pyproject.toml .venv/pyvenv.cfg | $(UV)
	@echo "Installing the requirements into .venv. The first time takes a minute or so."
	@$(UV) pip install --quiet --compile-bytecode --python $(BIN)/python --requirement $< --editable .
	@touch $@

web/node_modules/.package-lock.json: web/package-lock.json
	@command -v npm >/dev/null || { echo "The web app needs Node.js 26 or newer: install it."; exit 1; }
	cd web && npm ci --include=dev --no-audit --no-fund

web/dist/index.html: web/node_modules/.package-lock.json $(shell find web/src web/public web/index.html web/vite.config.ts -type f)
	cd web && npm run --silent build
