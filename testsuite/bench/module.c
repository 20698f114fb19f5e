/* A small unit with the usual headers, as most files of a project are: one measuring channel. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WINDOW = 8, LOWEST = 50, HIGHEST = 4000, MAX_STEP = 400, MAX_FAULTS = 3 };

struct channel {
  int32_t samples[WINDOW], last;
  unsigned count, faults;
};

void channel_reset(struct channel *channel);
bool channel_add(struct channel *channel, int32_t sample);
int32_t channel_mean(const struct channel *channel);
int channel_describe(const struct channel *channel, char *text, size_t size);

void channel_reset(struct channel *channel) { memset(channel, 0, sizeof *channel); }

bool channel_add(struct channel *channel, int32_t sample) {
  if (sample < LOWEST || sample > HIGHEST ||
      (channel->count > 0 && abs(sample - channel->last) > MAX_STEP)) {
    if (++channel->faults > MAX_FAULTS)
      channel_reset(channel);
    return false;
  }
  channel->faults = 0;
  channel->last = sample;
  channel->samples[channel->count++ % WINDOW] = sample;
  return true;
}

int32_t channel_mean(const struct channel *channel) {
  int32_t count = channel->count < WINDOW ? (int32_t)channel->count : WINDOW, sum = 0;
  for (int32_t i = 0; i < count; i++)
    sum += channel->samples[i];
  return count > 0 ? sum / count : 0;
}

int channel_describe(const struct channel *channel, char *text, size_t size) {
  if (channel->count == 0)
    return snprintf(text, size, "no signal");
  return snprintf(text, size, "%d mV%s", channel_mean(channel), channel->faults ? ", noisy" : "");
}
