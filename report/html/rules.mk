# The assembler embeds the viewer, so the compiler does not list it as a dependency.
$(BUILD)/report/html/html.o: $(wildcard report/html/viewer/*)
