# Builds structcov-assist, which uses the command's own code to load a project.
ASSIST_OBJECTS := $(call objects_of,$(wildcard assist/*.c assist/*/*.c))
ASSIST_LIBRARIES := -lz3 -lglpk -lm

all: $(BUILD)/structcov-assist

$(BUILD)/libreport.a: $(filter-out %/report/main.o,$(REPORT_OBJECTS))
	$(RM) $@
	$(AR) qcs $@ $^

$(BUILD)/structcov-assist: $(ASSIST_OBJECTS) $(BUILD)/libreport.a $(BUILD)/libmodel.a
	$(CC) $(CFLAGS) $(SANITIZE_FLAGS) $(LDFLAGS) $^ $(COMMAND_LIBRARIES) $(ASSIST_LIBRARIES) -o $@
