/* Hashes sources. */
#include "model/sha256.h"

#include <fcntl.h>
#include <glib.h>
#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <unistd.h>

static char *finish(struct sha256_ctx *hash) {
  uint8_t digest[SHA256_DIGEST_SIZE];
  sha256_digest(hash, sizeof digest, digest);
  char *hex = g_malloc0(BASE16_ENCODE_LENGTH(sizeof digest) + 1);
  base16_encode_update(hex, sizeof digest, digest);
  return hex;
}

char *sha256_of_bytes(const void *bytes, size_t size) {
  struct sha256_ctx hash;
  sha256_init(&hash);
  sha256_update(&hash, size, bytes);
  return finish(&hash);
}

char *sha256_of_file(const char *path) {
  int file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
  if (file < 0)
    return NULL;
  struct sha256_ctx hash;
  sha256_init(&hash);
  uint8_t buffer[1 << 15];
  ssize_t size;
  while ((size = read(file, buffer, sizeof buffer)) > 0)
    sha256_update(&hash, (size_t)size, buffer);
  close(file);
  return size == 0 ? finish(&hash) : NULL;
}
