# `make coverage` measures structcov with itself. docs/self-coverage.md describes it.
#
#   $(COVERAGE)/outer      the tool that measures
#   $(COVERAGE)/measured   the tool that the tests run, built by the outer one
COVERAGE := $(BUILD)/coverage
OUTER := $(COVERAGE)/outer
COVERAGE_TESTS = $(shell grep -v '^\#' testsuite/self/tests.txt)
COVERAGE_INPUTS := --project testsuite/self/structcov.ini $(COVERAGE)

# The tests set and clear STRUCTCOV_TEST and its kin, so the outer tool reads other variables.
ifdef VARIABLE_PREFIX
RUNTIME_FLAGS += -DVARIABLE_PREFIX=\"$(VARIABLE_PREFIX)\"
PROJECT_CFLAGS += -DVARIABLE_PREFIX=\"$(VARIABLE_PREFIX)\"
endif
OUTER_REPORT_OBJECTS := $(OUTER)/report/runs/run_command.o \
	$(filter-out %/runs/run_command.o,$(REPORT_OBJECTS))

# The runtime's core is measured where its unit test includes it.
ifdef MEASURING_PLUGIN
MEASURED_OBJECTS := $(MODEL_OBJECTS) $(REPORT_OBJECTS) $(BUILD)/testsuite/unit/vector_set_test.o
$(MEASURED_OBJECTS): $(MEASURING_PLUGIN)
$(MEASURED_OBJECTS): private CC := $(TARGET_CC) -fplugin=$(MEASURING_PLUGIN) \
	-fplugin-arg-structcov-criteria=mcdc -fplugin-arg-structcov-exclude=./testsuite
endif

.PHONY: coverage coverage-build coverage-runs
coverage-build: $(BUILD)/structcov.so $(BUILD)/structcov
	$(MAKE) BUILD=$(OUTER) VARIABLE_PREFIX=OUTER_ PLUGIN_OBJECTS='$(PLUGIN_OBJECTS)' \
		MODEL_OBJECTS='$(MODEL_OBJECTS)' REPORT_OBJECTS='$(OUTER_REPORT_OBJECTS)' \
		$(OUTER)/structcov.so $(OUTER)/structcov
	$(MAKE) BUILD=$(COVERAGE)/measured MEASURING_PLUGIN=$(OUTER)/structcov.so CFLAGS=-O0 \
		PLUGIN_OBJECTS='$(PLUGIN_OBJECTS)' ASSIST_OBJECTS= \
		$(addprefix $(COVERAGE)/measured/,structcov.so structcov \
			$(addprefix testsuite/unit/,$(filter %_test,$(COVERAGE_TESTS)))) \
		$(patsubst $(BUILD)/%,$(COVERAGE)/measured/%,$(REFERENCE_PROGRAMS))

coverage-runs: coverage-build
	$(RM) -r $(COVERAGE)/runs
	OUTER_STRUCTCOV_DIR=$(abspath $(COVERAGE)/runs) RECORDER=$(abspath $(OUTER)/structcov) \
		BUILD=$(COVERAGE)/measured TARGET_CC='$(TARGET_CC)' testsuite/run $(COVERAGE_TESTS)

coverage: coverage-runs
	$(BUILD)/structcov report --format=evidence --asil D --title structcov --brief \
		-o $(COVERAGE)/evidence.html $(COVERAGE_INPUTS)
	$(BUILD)/structcov check $(COVERAGE_INPUTS)
