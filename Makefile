# Each target sets up what it needs, in .venv (and the peers in .venv-peers), from Python 3.11 or later.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := -m pip install --quiet --disable-pip-version-check

.PHONY: demo docs test compilers lowest bench time-to-skill papers champions

demo: RUN := runs/demo-$(shell $(PYTHON) -c "import time; print(time.strftime('%Y%m%d-%H%M%S'))")
demo: .venv/has-product
	$(BIN)/gridvision evolve dungeon --out $(RUN)
	$(BIN)/gridvision watch $(RUN) --out $(RUN)/guards.mp4
	$(BIN)/gridvision score $(RUN)

test: .venv/has-checks
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy & checking=$$!; \
	NUMBA_DISABLE_JIT=1 $(BIN)/pytest -q -m kernels $$(grep -rl --include='*.py' mark.kernels tests); \
	status=$$?; wait $$checking && exit $$status
	$(BIN)/pytest -q -n auto --dist loadfile

docs: .venv/has-docs
	$(BIN)/python docs/write_settings.py
	$(BIN)/python docs/write_reference.py
	$(BIN)/python docs/write_commands.py
	$(BIN)/sphinx-build --quiet --fail-on-warning --fresh-env --conf-dir docs . build/docs
	@echo "Open build/docs/index.html"

# The tests of the compiler and the kernels, under the lowest and then the highest numba that pyproject.toml allows.
compilers: LOWEST := $(shell sed -n 's/.*"numba>=\([0-9.]*\),.*/\1/p' pyproject.toml)
compilers: COMPILED := tests/gridvision tests/controllers tests/scenarios/plugins/test_loading.py tests/scenarios/test_own_world*.py
compilers:
	$(PYTHON) -m venv .venv-numba
	for numba in numba==$(LOWEST) numba; do \
		.venv-numba/bin/python $(INSTALL) --upgrade $$numba --editable ".[rl]" hypothesis pytest && \
		.venv-numba/bin/python -m pip freeze | grep -E '^(numba|llvmlite)==' && \
		.venv-numba/bin/pytest -q $(COMPILED) || exit 1; \
	done

# The tests, under the lowest version of each dependency that pyproject.toml allows. TESTS may name some of them.
lowest: UV := .venv-lowest/bin/uv --quiet pip
lowest:
	$(PYTHON) -m venv --clear .venv-lowest
	.venv-lowest/bin/python $(INSTALL) uv
	$(UV) compile pyproject.toml --python .venv-lowest --extra cluster --extra rl --resolution lowest-direct \
		--output-file .venv-lowest/pins.txt
	$(UV) install --compile-bytecode --python .venv-lowest --constraint .venv-lowest/pins.txt --editable ".[cluster,rl]" \
		build hatchling hypothesis pandas playwright psutil pytest
	.venv-lowest/bin/pytest -q $(TESTS)

bench: .venv/has-checks .venv-peers/has-peers
	$(BIN)/python benchmarks/speed.py --peers .venv-peers/bin/python
	$(BIN)/python benchmarks/runs.py
	$(BIN)/python benchmarks/lineage.py
	$(BIN)/python benchmarks/vector.py
	$(BIN)/python benchmarks/drawing.py
	$(BIN)/python benchmarks/exported.py
	$(BIN)/python benchmarks/browser.py
	$(BIN)/python benchmarks/cluster.py

# PPO's six runs take two hours of CPU. Finished runs are kept, so this can be stopped and started again.
time-to-skill: .venv-ppo/has-ppo
	OMP_NUM_THREADS=1 .venv-ppo/bin/python benchmarks/time_to_skill.py evolve ppo plot

papers: .venv/has-product
	$(BIN)/python experiments/xpilot_paper.py
	$(BIN)/python experiments/arena_paper.py
	$(BIN)/python experiments/room_paper.py

champions: .venv/has-product
	$(BIN)/python experiments/champions.py

.venv/has-product: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python $(INSTALL) --editable .
	touch $@

.venv/has-checks: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python $(INSTALL) --editable ".[dev]"
	touch .venv/has-product $@

.venv/has-docs: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python $(INSTALL) --editable ".[docs]"
	touch .venv/has-product $@

# The peers bring plain pygame, which would overwrite pygame-ce.
.venv-peers/has-peers: benchmarks/peers/requirements.txt
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/python $(INSTALL) --requirement $<
	touch $@

# This peer plays our environments, so it is installed beside gridvision.
.venv-ppo/has-ppo: benchmarks/peers/ppo-requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv-ppo
	.venv-ppo/bin/python $(INSTALL) --requirement $< --editable ".[rl]"
	touch $@
