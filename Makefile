PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test bench models

demo: $(VENV)/.installed
	$(BIN)/segkit demo build/demo

test: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest -q

# Times every command and its function on the corpora in $(SEGKIT_DATA); with PEERS, the peers too.
bench: $(VENV)/.installed-dev
	PATH="$(abspath $(BIN)):$$PATH" python benchmarks/commands.py $(if $(PEERS),--peers $(PEERS))

# Trains the bundled models again from the treebanks in $(SEGKIT_DATA)/morphology.
models: $(VENV)/.installed
	$(BIN)/pip install --quiet jieba==0.42.1
	$(BIN)/python plugins/train_models.py $(SEGKIT_DATA)
	$(BIN)/segkit fit lemma --lang hr --gold $(SEGKIT_DATA)/morphology/hr-set/train.conllu -o $(VENV)/hr
	cp $(VENV)/hr/1/* plugins/segkit_lemma/models/hr/

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ $(VENV)/.installed
