#include "plugin/sources.h"

#include "plugin/state.h"

#include <fnmatch.h>

namespace {

struct source_file {
  model::source source;
  std::string name; /* as the compiler opened it */
  bool is_loaded = false;
  char *text = nullptr;
  gsize size = 0;
  std::vector<const char *> lines;
};

std::vector<source_file> files;
std::map<std::string, uint32_t> index_by_path;
std::map<const char *, uint32_t> index_by_name;

const char *outside_mirror(const char *path) {
  bool is_inside = structcov.mirror && g_str_has_prefix(path, structcov.mirror);
  return is_inside ? path + strlen(structcov.mirror) : path;
}

std::string path_of(const char *name) {
  g_autofree char *real = lrealpath(name);
  g_autofree char *path = g_canonicalize_filename(real, nullptr);
  return outside_mirror(path);
}

uint32_t index_of(const char *name) {
  auto known = index_by_name.find(name);
  if (known != index_by_name.end())
    return known->second;
  std::string path = path_of(name);
  auto entry = index_by_path.emplace(path, files.size());
  if (entry.second) {
    files.emplace_back();
    files.back().source = {keep(path.c_str()), nullptr, false};
    files.back().name = name;
  }
  return index_by_name[name] = entry.first->second;
}

source_file &loaded(uint32_t index) {
  source_file &file = files[index];
  /* Reading a pipe again would block, or take what is not ours. */
  if (!file.is_loaded && g_file_test(file.name.c_str(), G_FILE_TEST_IS_REGULAR))
    g_file_get_contents(file.name.c_str(), &file.text, &file.size, nullptr);
  file.is_loaded = true;
  return file;
}

/* A glob that is not absolute may start in any folder, and one that names a folder takes all in it.
 */
bool matches_any(model::string_list globs, const char *path) {
  for (; *globs; globs++) {
    std::string glob = *globs;
    while (glob.size() > 1 && glob.back() == '/')
      glob.pop_back();
    if (glob[0] == '.' && (glob[1] == '/' || glob[1] == '.' || !glob[1])) {
      g_autofree char *absolute = g_canonicalize_filename(glob.c_str(), nullptr);
      glob = outside_mirror(absolute);
    } else if (glob[0] != '/') {
      glob.insert(0, "*/");
    }
    if (fnmatch(glob.c_str(), path, FNM_LEADING_DIR) == 0)
      return true;
  }
  return false;
}

/* Returns the file that holds the text at a place, whatever #line calls it. */
const char *holding_file(location_t at) {
  const line_map_ordinary *map;
  linemap_resolve_location(line_table, at, LRK_MACRO_EXPANSION_POINT, &map);
  if (!map || MAIN_FILE_P(map))
    return main_input_filename;
  location_t included_at = linemap_included_from(map);
  while (map > LINEMAPS_ORDINARY_MAP_AT(line_table, 0) &&
         (map->reason != LC_ENTER || linemap_included_from(map) != included_at))
    map--;
  return LINEMAP_FILE(map);
}

const char *checksum_of(const char *text, size_t size) {
  g_autofree char *hex = model::sha256_of_bytes(text, size);
  return keep(hex);
}

} // namespace

model::place place_of(location_t at) {
  if (files.empty())
    index_of(main_input_filename);
  expanded_location where = expand_location(at);
  if (!where.file || where.line <= 0)
    return {0, 0, 0};
  return {index_of(where.file), uint32_t(where.line), uint32_t(where.column)};
}

const char *text_at(model::place at) {
  source_file &file = loaded(at.source);
  if (file.lines.empty() && file.text) {
    const char *end = file.text + file.size;
    for (const char *line = file.text; line < end; line++) {
      file.lines.push_back(line);
      line = std::find(line, end, '\n');
    }
    file.lines.push_back(end);
  }
  if (at.line == 0 || at.line >= file.lines.size() || at.column == 0 ||
      at.column > file.lines[at.line] - file.lines[at.line - 1])
    return nullptr;
  return file.lines[at.line - 1] + at.column - 1;
}

bool is_in_scope(location_t at) {
  if (in_system_header_at(
          linemap_resolve_location(line_table, at, LRK_MACRO_EXPANSION_POINT, nullptr)))
    return false;
  const model::unit *unit = structcov.unit;
  if (!*unit->includes && !*unit->excludes)
    return true;
  uint32_t named = place_of(at).source, holding = index_of(holding_file(at));
  auto matches = [=](model::string_list globs) {
    return matches_any(globs, files[named].source.path) ||
           matches_any(globs, files[holding].source.path);
  };
  bool is_excluded = matches(unit->excludes) || (*unit->includes && !matches(unit->includes));
  files[named].source.is_excluded |= is_excluded;
  return !is_excluded;
}

std::vector<const char *> source_paths() {
  std::vector<const char *> paths;
  paths.reserve(files.size());
  for (const source_file &file : files)
    paths.push_back(file.source.path);
  return paths;
}

const char *source_checksum(uint32_t source) {
  static std::map<uint32_t, const char *> checksums;
  const char *&checksum = checksums[source];
  if (!checksum)
    checksum = loaded(source).text ? checksum_of(files[source].text, files[source].size) : "";
  return checksum;
}

void finish_sources(GString *inputs) {
  place_of(UNKNOWN_LOCATION);
  /* In the order of their paths, so that how the command spelled them makes no difference. */
  std::map<std::string, std::pair<std::string, bool>> by_path = {
      {path_of(main_input_filename), {main_input_filename, false}}};
  for (size_t m = 0; m < LINEMAPS_ORDINARY_USED(line_table); m++) {
    const line_map_ordinary *map = LINEMAPS_ORDINARY_MAP_AT(line_table, int(m));
    if (map->reason == LC_ENTER && !MAIN_FILE_P(map))
      by_path.try_emplace(LINEMAP_SYSP(map) ? outside_mirror(LINEMAP_FILE(map))
                                            : path_of(LINEMAP_FILE(map)),
                          LINEMAP_FILE(map), LINEMAP_SYSP(map));
  }
  for (const auto &entry : by_path) {
    const auto &[name, is_system] = entry.second;
    if (is_system) {
      g_autofree char *sha256 = model::sha256_of_file(name.c_str());
      g_string_append(inputs, sha256 ? sha256 : "");
      continue;
    }
    source_file &file = loaded(index_of(keep(name.c_str())));
    if (file.text)
      g_string_append(inputs, file.source.sha256 = checksum_of(file.text, file.size));
  }
  model::unit *unit = structcov.unit;
  unit->source_count = files.size();
  unit->sources = g_new(model::source, files.size());
  for (size_t f = 0; f < files.size(); f++)
    unit->sources[f] = files[f].source;
}
