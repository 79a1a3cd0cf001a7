PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
PLAYER := src/inkwalk/app/static/index.html
PLAYER_SOURCES := $(shell find player examples/hero-in-three -path player/node_modules -prune -o -type f ! -name schema.ts -print)
export PATH := $(BIN):$(PATH)

.PHONY: run install test check chromium

run: install
	$(BIN)/inkwalk $(ARGS)

install: $(PLAYER)

test: check chromium
	cd player && npm test
	@# Idle threads would otherwise spin on the core that the other worker needs.
	OMP_WAIT_POLICY=passive OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist loadfile --durations 40

check: install .venv/dev-installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	cd player && npm run types && npm run check

chromium:
	@command -v chromium >/dev/null \
		|| { apt-get update -qq && apt-get install -y -qq chromium; } \
		|| { echo "The tests need Chromium on PATH. Run: sudo apt-get install chromium"; exit 1; }

# Installing the package also builds the player: see hatch_build.py.
.venv/installed: pyproject.toml constraints.txt player/package-lock.json
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' \
		|| { echo "Inkwalk needs Python 3.11 or later. Run: make PYTHON=python3.11"; exit 1; }
	@command -v npm >/dev/null \
		|| { echo "Inkwalk needs Node.js 20.19 or later, with npm, from nodejs.org."; exit 1; }
	$(PYTHON) -m venv .venv || { echo "Run: sudo apt-get install python3-venv"; exit 1; }
	$(BIN)/pip install --constraint constraints.txt --editable .
	touch $@ $(PLAYER)

.venv/dev-installed: .venv/installed
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

$(PLAYER): .venv/installed $(PLAYER_SOURCES)
	cd player && npm run build
