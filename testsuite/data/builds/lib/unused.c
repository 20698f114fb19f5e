void hit_unused(void) {}
