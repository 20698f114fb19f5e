# `make bench BENCH="run report"` runs only the sections named.
$(BUILD)/testsuite/bench/race: $(BUILD)/testsuite/bench/race.o
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -o $@

.PHONY: bench
bench: all $(BUILD)/testsuite/bench/race $(BUILD)/test-packages.checked \
	$(BUILD)/workloads-packages.checked
	@BUILD=$(BUILD) testsuite/bench/run $(BENCH)
