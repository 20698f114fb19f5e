#include "door.h"

int hit_door(int is_shut, int is_locked) { return is_shut && is_locked; }

#ifdef EXTRA
void hit_extra(void) {}
#endif
