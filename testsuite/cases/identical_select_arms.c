// Each arm of ?: has its own uses, even when the two are the same.
// expect either all-c-uses=1/2 all-uses=2/4 all-du-paths=2/4
int either(int c, int p) { return c ? p : p; }
int main(void) { return either(1, 0); }
