/* SHA-256, by Nettle: it uses the processor's instructions, and GChecksum does not. */
#ifndef MODEL_SHA256_H
#define MODEL_SHA256_H

#include <stddef.h>

/* Each returns lower-case hex digits to free. */
char *sha256_of_bytes(const void *bytes, size_t size);

/* Returns NULL unless the path names a regular file that can be read. */
char *sha256_of_file(const char *path);

#endif
