# make builds the plugin and the structcov command into $(BUILD). It installs nothing.
VERSION := 0.1.0
BUILD ?= build
# What CC and CXX must be.
OLDEST_GCC := 16
# The compiler that will load the plugin. Qualified toolchains stay old, so this may be from GCC 11 on.
TARGET_CC ?= gcc

CFLAGS ?= -O2 -g
CXXFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Werror -Wshadow
C_WARNINGS := $(WARNINGS) -Wstrict-prototypes -Wmissing-prototypes -Wconversion

# SANITIZE=address,undefined instruments the tools, never the runtime that goes into users' programs.
# Sanitizers cause false warnings, so only the plain build stops at one.
SANITIZE_FLAGS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -w)

PLUGIN_PACKAGES := glib-2.0 libxml-2.0 nettle libzstd
COMMAND_PACKAGES := glib-2.0 libxml-2.0 nettle jansson libzstd libelf libxslt
package_includes = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(1) 2>/dev/null))
package_libraries = $(shell pkg-config --libs $(1))
# libcsv has no pkg-config file.
COMMAND_LIBRARIES = $(call package_libraries,$(COMMAND_PACKAGES)) -lcsv
# If the compiler is missing, the package check says so.
GCC_PLUGIN_DIR := $(shell $(TARGET_CC) -print-file-name=plugin 2>/dev/null)
TARGET_MACHINE := $(shell $(TARGET_CC) -dumpmachine 2>/dev/null)

COMMON_FLAGS := -I. -D_GNU_SOURCE -DSTRUCTCOV_VERSION='"$(VERSION)"' \
	$(call package_includes,$(PLUGIN_PACKAGES) $(COMMAND_PACKAGES))
PROJECT_CFLAGS := -std=c23 $(COMMON_FLAGS) $(C_WARNINGS) -fPIC -fvisibility=hidden
PROJECT_CXXFLAGS := -std=gnu++23 $(COMMON_FLAGS) -isystem $(GCC_PLUGIN_DIR)/include $(WARNINGS) \
	-fPIC -fvisibility=hidden -fno-rtti -fno-exceptions \
	-DSTRUCTCOV_TARGET='"$(TARGET_MACHINE)"'

objects_of = $(patsubst %,$(BUILD)/%.o,$(basename $(1)))
MODEL_OBJECTS := $(call objects_of,$(wildcard model/*.c model/*/*.c))
PLUGIN_SOURCES := $(wildcard plugin/*.cc)
PLUGIN_OBJECTS := $(call objects_of,$(PLUGIN_SOURCES))
REPORT_OBJECTS := $(call objects_of,$(wildcard report/*.c report/*/*.c))

.PHONY: all clean
.DELETE_ON_ERROR:
all: $(BUILD)/build-packages.checked $(BUILD)/structcov.so $(BUILD)/structcov

-include runtime/rules.mk assist/rules.mk testsuite/rules.mk testsuite/bench/rules.mk testsuite/fuzz/rules.mk scripts/install.mk
include testsuite/self/rules.mk

# Names the missing packages of a group before a compiler can stumble over them.
.PRECIOUS: $(BUILD)/%-packages.checked
$(BUILD)/%-packages.checked: scripts/packages.txt
	@for compiler in '$(CC)' '$(CXX)'; do \
		printf '#if __GNUC__ < $(OLDEST_GCC)\n#error\n#endif\n' | $$compiler -E - >/dev/null 2>&1 || \
		{ echo "$$compiler is not GCC $(OLDEST_GCC) or later; set CC and CXX. Only TARGET_CC may be older" >&2; exit 1; }; \
	done
	@TARGET_CC='$(TARGET_CC)' scripts/packages check $*
	@test -n '$(TARGET_MACHINE)' || { echo 'cannot run $(TARGET_CC); install it, or set TARGET_CC' >&2; false; }
	@mkdir -p $(@D) && touch $@

# What was built for one compiler is built again for another.
TARGET_IDENTITY := $(GCC_PLUGIN_DIR) $(shell LC_ALL=C $(TARGET_CC) -v 2>&1 | tail -n 1)
ifneq ($(file <$(BUILD)/target-compiler),$(TARGET_IDENTITY))
.PHONY: $(BUILD)/target-compiler
endif
$(BUILD)/target-compiler:
	@mkdir -p $(@D) && echo '$(TARGET_IDENTITY)' >$@
$(BUILD)/build-packages.checked: $(BUILD)/target-compiler
$(BUILD)/runtime/embedded4.s $(BUILD)/runtime/embedded8.s $(BUILD)/runtime/cortex_m.s: \
	$(BUILD)/target-compiler

$(BUILD)/%.o: %.c | $(BUILD)/build-packages.checked
	@mkdir -p $(@D)
	$(CC) $(PROJECT_CFLAGS) $(CPPFLAGS) $(CFLAGS) $(SANITIZE_FLAGS) -MMD -MP -c $< -o $@

COMPILE_CXX = $(CXX) $(PROJECT_CXXFLAGS) $(CPPFLAGS) $(CXXFLAGS) $(SANITIZE_FLAGS) -MMD -MP
$(BUILD)/%.o: %.cc | $(BUILD)/build-packages.checked
	@mkdir -p $(@D)
	$(COMPILE_CXX) -c $< -o $@

# Most of the plugin's build time would go on GCC's headers.
$(BUILD)/plugin/gcc.h.gch: plugin/gcc.h $(BUILD)/target-compiler | $(BUILD)/build-packages.checked
	@mkdir -p $(@D)
	$(COMPILE_CXX) -xc++-header $< -o $@

$(call objects_of,$(PLUGIN_SOURCES)): $(BUILD)/%.o: %.cc $(BUILD)/plugin/gcc.h.gch
	$(COMPILE_CXX) -include $(BUILD)/plugin/gcc.h -c $< -o $@

$(BUILD)/libmodel.a: $(MODEL_OBJECTS)
	$(RM) $@
	$(AR) rcs $@ $^

# The plugin must also load where GCC lacks some of its symbols: in the C++ and LTO front ends, and
# in another version, to say so. Its references to GCC are therefore weak. The system's C++ library
# may be older than CXX's, so what the plugin needs of that goes inside it.
$(BUILD)/plugin/weakened.o: $(PLUGIN_OBJECTS) $(BUILD)/libmodel.a
	@mkdir -p $(@D)
	$(LD) -r $^ $(shell $(CXX) -print-file-name=libstdc++.a) -o $@
	objcopy --weaken $@

$(BUILD)/structcov.so: $(BUILD)/plugin/weakened.o $(LINKAGE_OBJECTS)
	$(CC) -shared -Wl,--no-as-needed,-Bsymbolic $(CXXFLAGS) $(SANITIZE_FLAGS) $(LDFLAGS) $^ \
		$(call package_libraries,$(PLUGIN_PACKAGES)) -o $@

$(BUILD)/structcov: $(REPORT_OBJECTS) $(BUILD)/libmodel.a
	$(CC) $(CFLAGS) $(SANITIZE_FLAGS) $(LDFLAGS) $^ \
		$(COMMAND_LIBRARIES) -o $@

clean:
	$(RM) -r $(BUILD)

-include $(shell find $(BUILD) -type f -name '*.d' 2>/dev/null)
