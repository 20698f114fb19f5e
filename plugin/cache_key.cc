/* ccache looks an object up by its preprocessed text, which an edit to a comment does not change.
   The report would refuse the restored object, and no rebuild would help. */
#include "plugin/cache_key.h"

#include "plugin/sources.h"

namespace {

void (*change_file_without_plugin)(cpp_reader *, const line_map_ordinary *);

/* There is no map once the main file has ended. */
void change_file(cpp_reader *reader, const line_map_ordinary *map) {
  change_file_without_plugin(reader, map);
  if (map)
    return;
  g_autoptr(GString) inputs = g_string_new(nullptr);
  finish_sources(inputs);
  g_autofree char *checksum = model::sha256_of_bytes(inputs->str, inputs->len);
  std::string quoted = std::string("\"structcov ") + checksum + '"';
  cpp_string text = {unsigned(quoted.size()),
                     reinterpret_cast<const unsigned char *>(quoted.c_str())};
  cpp_get_callbacks(reader)->ident(reader, input_location, &text);
}

} // namespace

void extend_cache_key() {
  cpp_callbacks *callbacks = cpp_get_callbacks(parse_in);
  /* ccache sets this for the compilers that it starts. */
  if (flag_preprocess_only && !flag_no_line_commands && callbacks->ident &&
      g_getenv("CCACHE_DISABLE"))
    change_file_without_plugin = std::exchange(callbacks->file_change, change_file);
}
