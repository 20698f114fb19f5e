/* Does nothing, so that its time is that of starting and exiting. */
int main(void) { return 0; }
