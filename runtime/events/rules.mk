# The event log is a piece of its own, with its own group and labels, for the units that need it.
EVENT_SOURCES := runtime/events/log.c runtime/posix/folder.c runtime/posix/system.c

$(BUILD)/runtime/events%.s: $(EVENT_SOURCES) $(RUNTIME_HEADERS) runtime/events/format.h \
		runtime/embed.awk runtime/events/rules.mk $(BUILD)/target-compiler
	@mkdir -p $(@D)
	@: >$@.whole; for mode in '' -m32; do \
		if $(call runtime_can_build,$$mode,$*); then \
			$(TARGET_CC) $$mode $(RUNTIME_FLAGS) $(addprefix -include ,$(EVENT_SOURCES)) \
				-S -xc /dev/null -o $@.whole; \
			exit; \
		fi; \
	done
	awk -v suffix=.__structcov_events -f runtime/embed.awk $@.whole $@.whole >$@.renamed
	sed -E 's/__structcov_runtime/__structcov_events/; s/(__structcov|\.Lstructcov)\./\1_events./g' \
		$@.renamed >$@

$(LINKAGE_OBJECTS): $(BUILD)/runtime/events4.s $(BUILD)/runtime/events8.s
