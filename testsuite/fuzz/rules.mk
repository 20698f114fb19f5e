# Builds the fuzzer, which holds the commands and calls them.
FUZZER := $(BUILD)/testsuite/fuzz/fuzzer

$(FUZZER): $(call objects_of,$(wildcard testsuite/fuzz/*.c)) \
	$(filter-out %/assist/main.o,$(ASSIST_OBJECTS)) $(BUILD)/libreport.a $(BUILD)/libmodel.a
	$(CC) $(CFLAGS) $(SANITIZE_FLAGS) $(LDFLAGS) $^ $(COMMAND_LIBRARIES) $(ASSIST_LIBRARIES) -o $@

test-programs: $(FUZZER)
