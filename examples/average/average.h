/* Sums and averages numbers. */
#ifndef AVERAGE_H
#define AVERAGE_H

/* Reads integers from stdin up to a -1, which must come, and prints their total and average. */
void average(void);

#endif
