PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --constraint constraints.txt
# The cores are filled with processes, so the threads of BLAS and torch would only fight for them.
THREADS := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 MKL_NUM_THREADS=1
# Many tests start a process, and without bytecode each would compile the package again.
PYTEST := $(THREADS) PYTHONDONTWRITEBYTECODE= $(BIN)/pytest --quiet
LANES := lanes-4 lanes-8 lanes-16

.PHONY: demo docs test lint types pytest $(LANES)

demo: .venv/installed
	mkdir -p demo
	$(BIN)/crossgloss dictionary draft --languages hu,en --encoder none -o demo/hu-en.draft \
		--parallel examples/dictionary/sentences.tsv --seeds examples/dictionary/seeds.tsv
	$(BIN)/crossgloss dictionary export demo/hu-en.draft -o demo/hu-en.html
	$(BIN)/crossgloss check examples/checking/summary.txt --html demo/checked.html \
		--model MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli \
		--evidence examples/checking/notice.md --evidence examples/checking/minutes.txt

docs: .venv/installed-docs
	$(BIN)/mkdocs build

test: .venv/installed-dev
	$(MAKE) --jobs=2 --keep-going --no-print-directory pytest lint types $(LANES)

lint:
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports

types:
	$(BIN)/mypy

# Each worker starts on one stretch of the tests, so few fixtures are made twice.
pytest:
	$(PYTEST) --numprocesses=logical --maxprocesses=4 --dist=worksteal -m 'not lanes'

$(LANES): lanes-%:
	CROSSGLOSS_LANES=$* $(PYTEST) -m lanes $$(grep -rl --include='*.py' mark.lanes tests)

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(PIP) --editable .
	touch $@

.venv/installed-%: .venv/installed
	$(PIP) --editable '.[$*]'
	touch $@
