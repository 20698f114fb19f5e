# Compiles the runtime to assembly with the target's compiler, and embeds that in the plugin.
LINKAGE_OBJECTS := $(BUILD)/runtime/linkage.o

RUNTIME_SOURCES := $(wildcard runtime/core/*.c runtime/posix/*.c)
RUNTIME_HEADERS := $(wildcard runtime/core/*.h runtime/posix/*.h)
# C11, since the target's compiler may be GCC 11.
# Small, because it is assembled again in every unit; and with no calls that the source lacks.
RUNTIME_FLAGS := -std=gnu11 -I. -D_GNU_SOURCE $(C_WARNINGS) -Os -g0 -fPIC -fvisibility=hidden \
	-fwhole-program -ffreestanding -fdata-sections -fno-stack-protector -U_FORTIFY_SOURCE \
	-fno-asynchronous-unwind-tables -fno-unwind-tables -fno-tree-loop-distribute-patterns \
	$(if $(filter x86_64-% i%86-%,$(TARGET_MACHINE)),-fcf-protection)

# Succeeds if the compiler, with these options, has Linux headers and pointers of this size.
runtime_can_build = printf '\#include <errno.h>\n\#include <link.h>\nchar a[sizeof(void *) == $(2) ? 1 : -1];' \
	| $(TARGET_CC) $(1) -fsyntax-only -xc - 2>/dev/null

# One file for each pointer size, empty if the compiler cannot build for it.
define embed_runtime
	@mkdir -p $(@D)
	@: >$@.whole; for mode in '' -m32; do \
		if $(call runtime_can_build,$$mode,$*); then \
			echo "$(TARGET_CC) $$mode -S runtime -o $@"; \
			$(TARGET_CC) $$mode $(RUNTIME_FLAGS) $(addprefix -include ,$(filter %.c,$^)) \
				-S -xc /dev/null -o $@.whole; \
			exit; \
		fi; \
	done
	awk -v suffix=.__structcov -f runtime/embed.awk $@.whole $@.whole >$@
endef
$(BUILD)/runtime/embedded%.s: $(RUNTIME_SOURCES) $(RUNTIME_HEADERS) runtime/embed.awk runtime/rules.mk
	$(embed_runtime)

# What only trace and integrity builds carry.
TRACER_SOURCES := $(wildcard runtime/trace/*.c) $(addprefix runtime/posix/,folder.c peers.c system.c)
$(BUILD)/runtime/tracer%.s: $(TRACER_SOURCES) $(RUNTIME_HEADERS) $(wildcard runtime/trace/*.h) \
	runtime/embed.awk runtime/rules.mk $(BUILD)/target-compiler
	$(embed_runtime)
$(LINKAGE_OBJECTS): $(BUILD)/runtime/tracer4.s $(BUILD)/runtime/tracer8.s

# ARMv6-M code without floating point runs on every Cortex-M, under either calling convention.
BARE_METAL := $(if $(filter arm-none-eabi,$(TARGET_MACHINE)),1,0)
PROJECT_CXXFLAGS += -DSTRUCTCOV_BARE_METAL=$(BARE_METAL)
CORTEX_M_SOURCES := $(wildcard runtime/core/*.c runtime/cortex_m/*.c)
CORTEX_M_FLAGS := $(filter-out -fPIC -fdata-sections,$(RUNTIME_FLAGS)) -march=armv6s-m -mthumb \
	-mfloat-abi=soft -fno-jump-tables -fno-partial-inlining

# Empty for any other compiler.
$(BUILD)/runtime/cortex_m.s: $(CORTEX_M_SOURCES) $(RUNTIME_HEADERS) runtime/embed.awk runtime/rules.mk
	@mkdir -p $(@D)
	@: >$@.whole
	$(if $(filter 1,$(BARE_METAL)),$(TARGET_CC) $(CORTEX_M_FLAGS) \
		$(addprefix -include ,$(CORTEX_M_SOURCES)) -S -xc /dev/null -o $@.whole)
	awk -f runtime/embed.awk $@.whole $@.whole >$@

$(LINKAGE_OBJECTS): $(BUILD)/runtime/embedded4.s $(BUILD)/runtime/embedded8.s \
	$(BUILD)/runtime/cortex_m.s
tidy/runtime/linkage.c: $(LINKAGE_OBJECTS)
$(LINKAGE_OBJECTS) tidy/runtime/linkage.c: PROJECT_CFLAGS += --embed-dir=$(BUILD)/runtime

include runtime/events/rules.mk

tidy/examples/%: TIDY_FLAGS += -Iruntime
