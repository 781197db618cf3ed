PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
# nbgrader starts alembic by name, and Jupyter starts kernels the same way.
RUN := PATH="$(BIN):$$PATH"

.PHONY: book test test-all lab hub release records measurements

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(RUN) python -m pip install --quiet -c constraints.txt -e ".[book,test]"
	touch $@

# With SOLUTIONS=1: the self-study edition, which shows the answers, in a folder of its own.
book: .venv/installed
	$(RUN) jupyter-book build . --warningiserror --keep-going \
	  $(if $(filter 1,$(SOLUTIONS)),--path-output _build/self-study)

# Small models gain little from a second thread, so each core takes files of its own.
test: .venv/installed
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) OMP_NUM_THREADS=1 pytest --nbval --numprocesses auto --maxprocesses 4 --dist loadscope

test-all: test
	$(RUN) pytest -m slow tests

lab: .venv/installed
	$(RUN) vitcourse lab work --allow-root

# Needs root. The hub has an environment of its own, which students can read.
hub:
	$(PYTHON) -m hub install
	$(PYTHON) -m hub run

# Rewrites notebooks/, the causes that checks name, and the list of sources, from solutions/.
release: .venv/installed
	$(RUN) nbgrader generate_assignment "*"
	$(RUN) python -m tests.chapters.release

# Runs whichever of the course's recorded runs are missing or out of date.
records: .venv/installed
	$(RUN) vitcourse recipes --outdated | while read -r recipe seed; do \
	  $(RUN) vitcourse train $$recipe --seed $$seed \
	    --out vitcourse/records/runs/$$recipe.seed$$seed.json || exit; \
	done

# Runs the notebooks that record results of their own code: all, or ONLY=name. Some time
# themselves, so keep the machine idle.
measurements: .venv/installed
	$(RUN) VITCOURSE_MEASURE='$(ONLY)*' jupyter execute \
	  $$(grep -l 'measurements.recorded(."$(ONLY)' solutions/*/*.ipynb)
