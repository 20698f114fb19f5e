#include "plugin/settings.h"

#include "plugin/probe_store.h"
#include "plugin/state.h"

#include "opts.h"
#include "toplev.h"

namespace {

constexpr uint32_t default_du_path_limit = 4096, default_path_limit = 10000,
                   largest_limit = 1000000;

const struct {
  const char *names;
  unsigned groups;
} criteria[] = {
    {"function exit call statement branch node edge decision condition cdc mcdc mcdc-masking", 0},
    {"default all-defs all-uses all-c-uses all-p-uses all-c-uses-some-p-uses "
     "all-p-uses-some-c-uses all-du-paths",
     model::GROUP_DATA_FLOW},
    {"edge-pair", model::GROUP_EDGE_PAIRS},
    {"prime-path", model::GROUP_PRIME_PATHS},
    {"path", model::GROUP_COMPLETE_PATHS},
    {"sidetrip sidetrips", model::GROUP_DATA_FLOW | model::GROUP_SIDETRIPS},
    {"coupling", model::GROUP_DATA_FLOW | model::GROUP_COUPLING},
    {"all", 2 * model::GROUP_COUPLING - 1}};

model::string_list list_of(const std::vector<const char *> &texts) {
  model::string_list list = g_new0(const char *, texts.size() + 1);
  std::copy(texts.begin(), texts.end(), list);
  return list;
}

bool add_criterion(const char *name, unsigned &groups) {
  g_autofree char *lower = g_ascii_strdown(name, -1);
  std::string known;
  for (const auto &row : criteria) {
    g_auto(GStrv) names = g_strsplit(row.names, " ", -1);
    if (g_strv_contains(names, lower)) {
      groups |= row.groups;
      return true;
    }
    known += std::string(" ") + row.names;
  }
  error("structcov: unknown criterion %qs; the known ones are:%s", name, known.c_str());
  return false;
}

bool read_limit(const char *key, const char *text, uint32_t &limit) {
  guint64 number;
  if (!g_ascii_string_to_unsigned(text, 10, 1, largest_limit, &number, nullptr)) {
    error("structcov: %qs is a number from 1 to %u, not %qs", key, largest_limit, text);
    return false;
  }
  limit = number;
  return true;
}

bool starts_with_any(const char *text, std::initializer_list<const char *> prefixes) {
  return std::any_of(prefixes.begin(), prefixes.end(),
                     [text](const char *prefix) { return g_str_has_prefix(text, prefix); });
}

} // namespace

bool read_arguments(const plugin_name_args &plugin) {
  model::unit *unit = structcov.unit;
  std::vector<const char *> includes, excludes;
  bool has_criteria = false, is_valid = true;
  unit->du_path_limit = default_du_path_limit;
  unit->path_limit = default_path_limit;
  for (int a = 0; a < plugin.argc; a++) {
    std::string key = plugin.argv[a].key;
    const char *value = plugin.argv[a].value;
    if (key != "criteria" && key != "include" && key != "exclude" && key != "du-path-limit" &&
        key != "path-limit" && key != "probes") {
      error("structcov: unknown argument %qs; the known ones are criteria, include, exclude, "
            "probes, path-limit and du-path-limit",
            key.c_str());
      return false;
    }
    if (!value || !*value) {
      error("structcov: %<-fplugin-arg-%s-%s%> needs a value", plugin.base_name, key.c_str());
      return false;
    }
    if (key == "probes") {
      is_valid &= choose_probe_size(value);
      continue;
    }
    if (key == "du-path-limit" || key == "path-limit") {
      is_valid &= read_limit(key.c_str(), value,
                             key == "path-limit" ? unit->path_limit : unit->du_path_limit);
      continue;
    }
    g_auto(GStrv) items = g_strsplit(value, ",", -1);
    has_criteria |= key == "criteria";
    for (char **item = items; *item; item++)
      if (*g_strstrip(*item) && key == "criteria")
        is_valid &= add_criterion(*item, unit->groups);
      else if (**item)
        (key == "include" ? includes : excludes).push_back(keep(*item));
  }
  if (!has_criteria)
    add_criterion("default", unit->groups);
  unit->includes = list_of(includes);
  unit->excludes = list_of(excludes);
  return is_valid;
}

void record_options(GString *inputs) {
  std::vector<const char *> words;
  for (unsigned o = 1; o < save_decoded_options_count; o++) {
    const cl_decoded_option &option = save_decoded_options[o];
    const char *first = option.canonical_option[0];
    /* What the driver adds to name files and find the plugin differs from build to build. */
    if (option.opt_index == OPT_SPECIAL_input_file ||
        starts_with_any(first, {"-o", "-dump", "-quiet", "-M", "-fplugin", "-iplugindir"}))
      continue;
    bool changes_meaning =
        starts_with_any(first, {"-D", "-U", "-O", "-std", "-ansi", "-m", "-f", "--param"}) &&
        !starts_with_any(first, {"-fdiagnostics", "-fmessage", "-frandom-seed", "-ffile-prefix",
                                 "-fdebug-prefix", "-fmacro-prefix", "-fprofile-prefix",
                                 "-fcompare-debug", "-fdump"});
    for (size_t w = 0; w < option.canonical_option_num_elements; w++) {
      words.push_back(keep(option.canonical_option[w]));
      if (changes_meaning)
        g_string_append_printf(inputs, "%s\n", words.back());
    }
  }
  structcov.unit->options = list_of(words);
}

/* A sign is a place that only the build system writes to, never a name that a user might choose. */
bool is_throwaway_program() {
  g_autofree char *output = g_canonicalize_filename(aux_base_name ? aux_base_name : ".", nullptr);
  for (const char *place :
       {"*/CMakeFiles/cmTC_?????.dir/*", "*/CMakeFiles/CMakeTmp/*", "*/CMakeFiles/CMakeScratch/*",
        "*/CMakeFiles/*/CompilerId*/*CompilerId", "*/CMakeFiles/_CMakeLTOTest-*/*",
        "*/meson-private/sanitycheck*", "*/meson-private/tmp*/*"})
    if (g_pattern_match_simple(place, output))
      return true;
  /* confdefs.h exists only while configure runs. */
  return (starts_with_any(main_input_filename, {"conftest", "conftstm"}) &&
          g_file_test("confdefs.h", G_FILE_TEST_EXISTS)) ||
         strcmp(main_input_filename, "/dev/null") == 0;
}
