/* Computes fingerprints. */
#include "model/fingerprint.h"

#include <string.h>

static struct fingerprint finish(GChecksum *checksum) {
  uint8_t digest[32];
  gsize size = sizeof digest;
  g_checksum_get_digest(checksum, digest, &size);
  g_checksum_free(checksum);
  struct fingerprint fingerprint;
  memcpy(fingerprint.bytes, digest, sizeof fingerprint.bytes);
  return fingerprint;
}

static void add(GChecksum *checksum, const void *bytes, size_t size) {
  g_checksum_update(checksum, bytes, (gssize)size);
}

struct fingerprint fingerprint_of(const void *bytes, size_t size) {
  GChecksum *checksum = g_checksum_new(G_CHECKSUM_SHA256);
  add(checksum, bytes, size);
  return finish(checksum);
}

struct fingerprint fingerprint_unit(const struct unit *unit, const GString *inputs) {
  GChecksum *checksum = g_checksum_new(G_CHECKSUM_SHA256);
  const char *texts[] = {STRUCTCOV_VERSION, unit->compiler, unit->target, unit->sources[0].path};
  for (size_t t = 0; t < G_N_ELEMENTS(texts); t++)
    add(checksum, texts[t], strlen(texts[t]) + 1);
  add(checksum, inputs->str, inputs->len);
  const uint32_t sizes[] = {unit->groups, unit->du_path_limit, unit->path_limit, unit->probe_count,
                            unit->set_size};
  add(checksum, sizes, sizeof sizes);
  add(checksum, unit->joints, unit->joint_count * sizeof *unit->joints);
  for (uint32_t f = 0; f < unit->function_count; f++) {
    const struct function *function = &unit->functions[f];
    add(checksum, &function->fingerprint, sizeof function->fingerprint);
    add(checksum, function->probe_inferences,
        function->probe_inference_count * sizeof(struct inference));
  }
  return finish(checksum);
}
