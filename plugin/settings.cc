#include "plugin/settings.h"

#include "plugin/event_log.h"
#include "plugin/integrity.h"
#include "plugin/probe_store.h"
#include "plugin/state.h"
#include "plugin/trace.h"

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

using lists = std::map<std::string, std::vector<const char *>>;

bool read_argument(const std::string &key, const char *value, lists &found) {
  static const char *const keys[] = {"criteria",   "include", "exclude",   "du-path-limit",
                                     "path-limit", "probes",  "export",    "events",
                                     "mirror",     "trace",   "integrity", nullptr};
  if (!g_strv_contains(keys, key.c_str())) {
    g_autofree char *known = g_strjoinv(", ", const_cast<char **>(keys));
    error("structcov: unknown argument %qs; the known ones are %s", key.c_str(), known);
    return false;
  }
  if (!value || !*value) {
    error("structcov: the argument %qs needs a value", key.c_str());
    return false;
  }
  if (key == "events")
    return choose_event_functions(value);
  if (key == "trace")
    return choose_trace(value);
  if (key == "integrity")
    return read_integrity_rules(value);
  if (key == "probes")
    return choose_probe_size(value);
  if (key == "du-path-limit")
    return read_limit(key.c_str(), value, structcov.unit->du_path_limit);
  if (key == "path-limit")
    return read_limit(key.c_str(), value, structcov.unit->path_limit);
  if (key == "mirror") {
    structcov.mirror = value;
    return true;
  }
  if (key == "export") {
    structcov.export_path = value;
    return true;
  }
  g_auto(GStrv) items = g_strsplit(value, ",", -1);
  for (char **item = items; *item; item++)
    if (*g_strstrip(*item))
      found[key].push_back(keep(*item));
  return true;
}

bool starts_with_any(const char *text, std::initializer_list<const char *> prefixes) {
  return std::any_of(prefixes.begin(), prefixes.end(),
                     [text](const char *prefix) { return g_str_has_prefix(text, prefix); });
}

} // namespace

bool read_arguments(const plugin_name_args &plugin) {
  model::unit *unit = structcov.unit;
  unit->du_path_limit = default_du_path_limit;
  unit->path_limit = default_path_limit;
  g_autofree char *library = strchr(plugin.full_name, '/')
                                 ? g_canonicalize_filename(plugin.full_name, nullptr)
                                 : g_strdup(plugin.full_name);
  std::vector<const char *> options = {keep((std::string("-fplugin=") + library).c_str())};
  lists found;
  for (int a = 0; a < plugin.argc; a++) {
    const plugin_argument &argument = plugin.argv[a];
    if (!read_argument(argument.key, argument.value, found))
      return false;
    options.push_back(keep((std::string("-fplugin-arg-") + plugin.base_name + "-" + argument.key +
                            "=" + argument.value)
                               .c_str()));
  }
  if (found["criteria"].empty())
    found["criteria"] = {"default"};
  unit->plugin_options = list_of(options);
  unit->includes = list_of(found["include"]);
  unit->excludes = list_of(found["exclude"]);
  return std::all_of(found["criteria"].begin(), found["criteria"].end(),
                     [unit](const char *name) { return add_criterion(name, unit->groups); });
}

void record_options(GString *inputs) {
  std::vector<const char *> words;
  std::vector<std::string> meaningful;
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
    std::string text;
    for (size_t w = 0; w < option.canonical_option_num_elements; w++) {
      words.push_back(keep(option.canonical_option[w]));
      text.append(words.back()).append("\n");
    }
    /* Given these words again, the driver repeats some of them. The last one holds. */
    meaningful.erase(std::remove(meaningful.begin(), meaningful.end(), text), meaningful.end());
    if (changes_meaning)
      meaningful.push_back(text);
  }
  for (const std::string &text : meaningful)
    g_string_append(inputs, text.c_str());
  structcov.unit->options = list_of(words);
  const char *driver = getenv("COLLECT_GCC");
  g_autofree char *found = g_find_program_in_path(driver ? driver : "gcc");
  structcov.unit->driver = keep(found ? found : "gcc");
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
