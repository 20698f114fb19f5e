# Builds and runs the tests and the linters. `make check TESTS="a b"` runs only those named.
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard testsuite/unit/*_test.c))
TESTED_OBJECTS := $(filter-out %/report/main.o,$(REPORT_OBJECTS)) $(LINKAGE_OBJECTS) \
	$(filter-out %/assist/main.o,$(ASSIST_OBJECTS))
# Files beside the unit tests that are not tests themselves serve all of them.
UNIT_SUPPORT := $(call objects_of,$(filter-out %_test.c,$(wildcard testsuite/unit/*.c)))

$(UNIT_TESTS:=.o) $(UNIT_SUPPORT): | $(BUILD)/test-packages.checked

$(BUILD)/libtested.a: $(TESTED_OBJECTS) $(UNIT_SUPPORT)
	$(RM) $@
	$(AR) qcs $@ $^

$(UNIT_TESTS): %: %.o $(BUILD)/libtested.a $(BUILD)/libmodel.a
	$(CC) $(CFLAGS) $(SANITIZE_FLAGS) $(LDFLAGS) $^ \
		$(COMMAND_LIBRARIES) $(call package_libraries,cunit) -Wl,--as-needed $(ASSIST_LIBRARIES) -o $@

# Each folder in reference/ is a program. None is linked with any part of the product.
REFERENCES := $(patsubst testsuite/reference/%/main.c,%,$(wildcard testsuite/reference/*/main.c))
REFERENCE_PROGRAMS := $(addprefix $(BUILD)/testsuite/reference/bin/,$(REFERENCES))
$(foreach name,$(REFERENCES),$(eval $(BUILD)/testsuite/reference/bin/$(name): \
	$(call objects_of,$(wildcard testsuite/reference/$(name)/*.c))))

$(REFERENCE_PROGRAMS):
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(SANITIZE_FLAGS) $(LDFLAGS) $^ $(call package_libraries,glib-2.0) -o $@

.PHONY: test-programs check check-plain check-sanitized
test-programs: $(UNIT_TESTS) $(REFERENCE_PROGRAMS)

RUN_TESTS = TARGET_CC='$(TARGET_CC)' testsuite/run $(TESTS)

check:
	$(MAKE) check-plain
	$(MAKE) check-sanitized

check-plain: all test-programs
	BUILD=$(BUILD) $(RUN_TESTS)

# ASan has to be in a process from its start, so the plugin, which GCC loads, gets UBSan alone.
check-sanitized:
	$(MAKE) BUILD=$(BUILD)/ubsan CFLAGS='-O1 -g1' CXXFLAGS='-O1 -g1' SANITIZE=undefined \
		$(BUILD)/ubsan/structcov.so
	$(MAKE) BUILD=$(BUILD)/asan CFLAGS='-O1 -g1' SANITIZE=address,undefined \
		$(BUILD)/asan/structcov $(BUILD)/asan/structcov-assist test-programs
	BUILD=$(BUILD)/asan PLUGIN=$(abspath $(BUILD)/ubsan/structcov.so) $(RUN_TESTS)

files_named = $(sort $(shell find $(1) -type f -name '$(2)'))
CODE_FOLDERS := $(wildcard assist examples model plugin report runtime testsuite)
# C that tests feed to the compiler is awkward on purpose, and its layout can be what is tested.
TEST_DATA := testsuite/cases/% testsuite/must-compile/% testsuite/data/%
CODE := $(filter-out $(TEST_DATA),$(foreach pattern,*.c *.cc *.h, \
	$(call files_named,$(CODE_FOLDERS),$(pattern))))
SCRIPTS = $(shell grep -rlIE --exclude='*.md' \
	'^\#(!/bin/(ba)?sh| shellcheck shell)' .ci scripts $(CODE_FOLDERS))
# A workload is mostly the third-party source that it includes.
TIDY_TARGETS := $(addprefix tidy/,$(filter-out testsuite/workloads/%,$(filter %.c %.cc,$(CODE))))

# How far the analyser explores each function. Its own default, 225000, takes minutes longer.
TIDY_NODES ?= 20000

.PHONY: lint lint-format lint-shell $(TIDY_TARGETS)
lint: lint-format lint-shell $(TIDY_TARGETS)
lint-format lint-shell $(TIDY_TARGETS): | $(BUILD)/lint-packages.checked

lint-format:
	@clang-format-22 --dry-run --Werror $(CODE)

lint-shell:
	@shellcheck --external-sources --source-path=SCRIPTDIR --source-path=. $(SCRIPTS)

$(TIDY_TARGETS): tidy/%:
	@echo clang-tidy $*
	@clang-tidy-22 --quiet $* -- $(if $(filter %.cc,$*),$(PROJECT_CXXFLAGS),$(PROJECT_CFLAGS)) \
		$(TIDY_FLAGS) -fno-caret-diagnostics -Xclang -analyzer-config -Xclang max-nodes=$(TIDY_NODES)
