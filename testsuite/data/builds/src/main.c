#include "door.h"

static void hit_main(void) {}

int main(int argc, char **argv) {
  (void)argv;
  hit_main();
  return hit_door(argc, 0);
}
