PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --constraint constraints.txt
# Only the tests and benchmarks install torch. For its much smaller CPU build, set TORCH_INDEX to
# PyTorch's CPU package index.
TORCH_INDEX ?=

.PHONY: install demo test lint bench kafka kafka-jars servers

install: .venv/.installed

demo: install
	$(BIN)/butfor identify examples/reports --out runs/demo

# The tests start many processes, and each would compile the source where Python keeps no bytecode.
test: lint
	$(BIN)/python -m compileall -q butfor services shared
	$(BIN)/pytest --numprocesses 3 --dist loadgroup $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.dev kafka-jars .tools/peers/.installed
	$(BIN)/python -m benchmarks $(ARGS)

kafka: kafka-jars
	$(PYTHON) tools/kafka.py

kafka-jars: .tools/kafka/.fetched

# Apart, because the two packages ship different builds of one library.
servers: .tools/ollama/bin/ollama .tools/llama/bin/llama-server

.venv/.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(PIP) --editable .
	touch $@

.venv/.dev: .venv/.installed
	$(if $(TORCH_INDEX),$(PIP) --index-url $(TORCH_INDEX) torch)
	$(PIP) --editable ".[local,dev]"
	touch $@

.tools/kafka/.fetched: tools/kafka-pom.xml
	rm -rf $(@D)
	mvn --quiet --batch-mode --file $< -DincludeScope=runtime -DoutputDirectory=$(CURDIR)/$(@D) \
		org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies
	touch $@

.tools/ollama/bin/ollama:
	micromamba create --yes --quiet --prefix $(CURDIR)/.tools/ollama -c conda-forge "ollama=0.24=cpu*"

.tools/llama/bin/llama-server:
	micromamba create --yes --quiet --prefix $(CURDIR)/.tools/llama -c conda-forge "llama.cpp=*=cpu*"

.tools/peers/.installed:
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet "lm_eval[api]==0.4.13" "inspect-ai==0.3.299" openai
	touch $@

include deploy/tools.mk
