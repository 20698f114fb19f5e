int hit_door(int is_shut, int is_locked);
