/* Computes fingerprints. */
#include "model/fingerprint.h"

#include <nettle/sha2.h>
#include <string.h>

static struct fingerprint finish(struct sha256_ctx *hash) {
  struct fingerprint fingerprint;
  sha256_digest(hash, sizeof fingerprint.bytes, fingerprint.bytes);
  return fingerprint;
}

static void add(struct sha256_ctx *hash, const void *bytes, size_t size) {
  sha256_update(hash, size, bytes);
}

struct fingerprint fingerprint_of(const void *bytes, size_t size) {
  struct sha256_ctx hash;
  sha256_init(&hash);
  add(&hash, bytes, size);
  return finish(&hash);
}

struct fingerprint fingerprint_unit(const struct unit *unit, const GString *inputs) {
  struct sha256_ctx hash;
  sha256_init(&hash);
  const char *texts[] = {STRUCTCOV_VERSION, unit->compiler, unit->target, unit->sources[0].path};
  for (size_t t = 0; t < G_N_ELEMENTS(texts); t++)
    add(&hash, texts[t], strlen(texts[t]) + 1);
  add(&hash, inputs->str, inputs->len);
  const uint32_t sizes[] = {unit->groups, unit->du_path_limit, unit->path_limit, unit->probe_count,
                            unit->set_size};
  add(&hash, sizes, sizeof sizes);
  add(&hash, unit->joints, unit->joint_count * sizeof *unit->joints);
  for (uint32_t f = 0; f < unit->function_count; f++) {
    const struct function *function = &unit->functions[f];
    add(&hash, &function->fingerprint, sizeof function->fingerprint);
    add(&hash, function->probe_inferences,
        function->probe_inference_count * sizeof(struct inference));
  }
  return finish(&hash);
}
