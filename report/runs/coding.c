/* Numbers, strings and compressed frames for merged files. */
#include "report/runs/coding.h"

#include <unistd.h>
#include <zstd.h>

#define MAX_FRAME_CONTENT (1U << 30)

void put_number(GString *out, uint64_t number) {
  for (; number >= 0x80; number >>= 7)
    g_string_append_c(out, (char)(number | 0x80));
  g_string_append_c(out, (char)number);
}

void put_bytes(GString *out, const void *bytes, size_t size) {
  put_number(out, size);
  g_string_append_len(out, bytes, (gssize)size);
}

void put_frame(GString *out, const GString *content) {
  size_t start = out->len;
  g_string_set_size(out, start + ZSTD_compressBound(content->len));
  ZSTD_CCtx *context = ZSTD_createCCtx();
  ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
  size_t size =
      ZSTD_compress2(context, out->str + start, out->len - start, content->str, content->len);
  ZSTD_freeCCtx(context);
  if (ZSTD_isError(size))
    g_error("cannot compress runs: %s", ZSTD_getErrorName(size));
  g_string_truncate(out, start + size);
}

struct reader reader_of(GBytes *bytes) {
  size_t size;
  const uint8_t *start = g_bytes_get_data(bytes, &size);
  return (struct reader){start, size ? start + size : start, false};
}

size_t take_count(struct reader *in) { return take_number(in, (uint64_t)(in->end - in->at)); }

const uint8_t *take_exactly(struct reader *in, size_t size) {
  if (size > (size_t)(in->end - in->at))
    in->is_damaged = true;
  if (in->is_damaged)
    return NULL;
  in->at += size;
  return in->at - size;
}

char *take_string(struct reader *in) {
  size_t size = take_count(in);
  const char *text = (const char *)take_exactly(in, size);
  return text ? g_strndup(text, size) : g_strdup("");
}

bool read_exactly(int file, uint64_t offset, void *bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t got = pread(file, (char *)bytes + done, size - done, (off_t)(offset + done));
    if (got <= 0)
      return false;
    done += (size_t)got;
  }
  return true;
}

GBytes *read_frame(int file, uint64_t offset, size_t size) {
  g_autofree void *frame = g_malloc(size);
  if (!read_exactly(file, offset, frame, size))
    return NULL;
  unsigned long long content_size = ZSTD_getFrameContentSize(frame, size);
  if (content_size > MAX_FRAME_CONTENT)
    return NULL;
  g_autofree void *content = g_try_malloc(content_size);
  if (!content || ZSTD_decompress(content, content_size, frame, size) != content_size)
    return NULL;
  return g_bytes_new_take(g_steal_pointer(&content), content_size);
}
