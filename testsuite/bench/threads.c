/* Two threads classify samples in one hot function, and the program prints their totals. */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>

enum { SAMPLES = 10000000 };

struct worker {
  pthread_t thread;
  uint32_t seed, total;
};

static void *classify(void *data) {
  struct worker *worker = data;
  uint32_t noise = worker->seed, level = 0, total = 0;
  for (int i = 0; i < SAMPLES; i++) {
    noise = noise * 1103515245 + 12345;
    uint32_t sample = noise >> 20;
    level = (level * 7 + sample) / 8;
    if (sample > 4000 || (level > 3000 && sample < 1000))
      total += sample;
    else if (level < 1200)
      total ^= level;
  }
  worker->total = total;
  return NULL;
}

int main(void) {
  struct worker first = {.seed = 1}, second = {.seed = 2};
  if (pthread_create(&first.thread, NULL, classify, &first) != 0)
    return 1;
  classify(&second);
  pthread_join(first.thread, NULL);
  printf("%u %u\n", first.total, second.total);
  return 0;
}
