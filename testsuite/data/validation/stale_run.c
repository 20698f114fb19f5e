// The run of an earlier build earns nothing for code that has changed since.
// rebuild -DLIMIT=20
// expect over function=0/1 statement=0/1
#ifndef LIMIT
#define LIMIT 10
#endif
int over(int speed) { return speed > LIMIT; }
int main(void) { return over(0); }
