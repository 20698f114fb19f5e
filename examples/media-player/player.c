/* A media player, and the three functions that the generated scenarios drive it with. */
#include <stdio.h>
#include <string.h>

#include "structcov.h"

void scenario_reset(void);
void scenario_send(const char *event, const char *test_case);
int scenario_is_in(const char *name);

static enum { EMPTY, STOPPED, PLAYING, PAUSED } state;

static void handle(const char *event) {
  if (state == EMPTY) {
    if (strcmp(event, "insert") == 0 || strcmp(event, "mount_image") == 0)
      state = STOPPED;
  } else if (strcmp(event, "eject") == 0) {
    state = EMPTY;
  } else if (strcmp(event, "play") == 0) {
    state = PLAYING;
  } else if (strcmp(event, "stop") == 0 || strcmp(event, "play_to_end") == 0) {
    state = STOPPED;
  } else if (strcmp(event, "pause") == 0 && state == PLAYING) {
    state = PAUSED;
  }
}

void scenario_reset(void) { state = EMPTY; }

void scenario_send(const char *event, const char *test_case) {
  char name[80];
  snprintf(name, sizeof name, "%s%s%s", event, *test_case ? ":" : "", test_case);
  structcov_event(name);
  handle(event);
}

int scenario_is_in(const char *name) {
  static const char *const names[] = {"empty", "stopped", "playing", "paused"};
  return strcmp(names[state], name) == 0;
}
