VPATH := $(SOURCE)/src $(SOURCE)/lib
CPPFLAGS += -I$(SOURCE)/lib

program: main.o libdoor.a
	$(CC) $(CFLAGS) $^ -o $@

libdoor.a: door.o unused.o viewer.o
	gcc-ar rcs $@ $^
