PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test test-lowest bench models reference

demo: $(VENV)/.installed
	$(BIN)/segkit demo build/demo

test: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest -q

# Runs the tests with the oldest release of each dependency that pyproject.toml allows.
test-lowest: | $(BIN)/pip
	$(BIN)/pip install --quiet uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python build/lowest
	$(BIN)/uv pip install --quiet --python build/lowest --resolution lowest-direct --editable '.[all]'
	$(BIN)/uv pip install --quiet --python build/lowest marionette-driver playwright pytest
	build/lowest/bin/pytest -q

# Times every command and its function on the corpora in $(SEGKIT_DATA); with PEERS, the peers too.
bench: $(VENV)/.installed-dev
	PATH="$(abspath $(BIN)):$$PATH" python benchmarks/commands.py $(if $(PEERS),--peers $(PEERS))

# Trains the bundled models again from the treebanks in $(SEGKIT_DATA)/morphology.
models: $(VENV)/.installed
	$(BIN)/pip install --quiet jieba==0.42.1
	$(BIN)/python plugins/train_models.py $(SEGKIT_DATA)

# Writes docs/reference.md from the code's help texts and docstrings.
reference: $(VENV)/.installed
	$(BIN)/python docs/make_reference.py

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[subword,tokenizers]'
	touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ $(VENV)/.installed
