/* The textbook data-flow example: 7 definitions, 19 pairs and 21 du-paths. */
#include "average.h"

#include <stdio.h>

void average(void) {
  int data, total, count;
  double avg;
  total = 0;
  count = 0;
  while (1) {
    scanf("%d", &data); /* NOLINT: unchecked, as the textbooks have it */
    if (data == -1)
      break;
    total += data;
    count++;
  }
  if (count != 0)
    avg = (double)total / count;
  else
    avg = 0;
  printf("%d %f\n", total, avg);
}
