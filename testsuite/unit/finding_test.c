/* Where a unit's sources are found after a move, and that a file which cannot be opened is named.
 */
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "model/sha256.h"
#include "report/functions.h"
#include "report/gate/git.h"
#include "report/gate/settings.h"
#include "report/relocation.h"
#include "report/units.h"
#include "testsuite/unit/harness.h"

/* Paths are from the scene's own folder. */
struct scene {
  const char *files; /* those that exist; one that ends in `!` is not the text that was compiled */
  const char *sources; /* as compiled in old/build; one that ends in `?` was only named by #line */
  const char *holder, *root, *option;
  const char *wanted;
};

static const struct scene scenes[] = {
    /* The same text wins over a longer ending, a longer ending over a shorter, and a tie over none.
     */
    {"new/src/a.c! new/build/a.c", "old/src/a.c", "new/build/a.o", .wanted = "new/build/a.c"},
    {"new/src/a.c new/build/a.c!", "old/src/a.c", "new/build/a.o", .wanted = "new/src/a.c"},
    {"new/a.c new/build/src/a.c", "old/src/a.c", "new/build/a.o", .wanted = "new/build/src/a.c"},
    {"new/a.c new/build/a.c", "old/src/a.c", "new/build/a.o", .wanted = "old/src/a.c"},
    /* While the old file exists, a namesake needs more to go on. */
    {"old/a.c new/a.c!", "old/a.c", "new/build/a.o", .wanted = "old/a.c"},
    {"old/a.c new/a.c", "old/a.c", "new/build/a.o", .wanted = "new/a.c"},
    {"old/a.c new/a.c!", "old/a.c", "new/a.o", .wanted = "new/a.c"},
    {"old/src/a.c new/src/a.c!", "old/src/a.c", "new/build/a.o", .wanted = "new/src/a.c"},
    {"new/a.c!", "old/a.c", "new/build/a.o", .wanted = "new/a.c"},
    {"old/a.c", "old/a.c", "old/build/a.o", .root = "new", .wanted = "old/a.c"},
    /* A prefix map names whole folders. `@` is the scene's. */
    {"new/a.c", "old/a.c", "out/a.o", .option = "-ffile-prefix-map=@/old/=@/new",
     .wanted = "new/a.c"},
    {"new/a.c", "old/a.c", "out/a.o", .option = "-DMAP=@/old=@/new", .wanted = "old/a.c"},
    {"new/er/a.c", "older/a.c", "out/a.o", .option = "-ffile-prefix-map=@/old=@/new",
     .wanted = "older/a.c"},
    /* Other sources follow the main one, or have a move of their own. */
    {"new/a.c", "old/a.c old/a.y?", "new/a.o", .wanted = "new/a.c new/a.y"},
    {"new/a.c new/a.h", "old/a.c lib/a.h", "new/a.o", .wanted = "new/a.c new/a.h"},
    {"new/a.h", "old/a.y? old/a.h", "new/a.o", .wanted = "old/a.y new/a.h"}};

static void make_files(const char *names) {
  g_auto(GStrv) files = g_strsplit(names, " ", 0);
  for (char **file = files; *file; file++) {
    const char *text = strchr(*file, '!') ? "other" : "same";
    g_autofree char *folder = g_path_get_dirname(*file);
    g_mkdir_with_parents(folder, 0700);
    CU_ASSERT(g_file_set_contents_full(g_strchomp(g_strdelimit(*file, "!", ' ')), text, -1, 0, 0600,
                                       NULL));
  }
}

static const char *absolute(GStringChunk *strings, const char *path) {
  g_autofree char *whole = g_canonicalize_filename(path, NULL);
  return g_string_chunk_insert(strings, whole);
}

static void check_scene(const struct scene *scene) {
  make_files(scene->files);
  g_autofree char *here = g_get_current_dir();
  g_autofree char *sha256 = g_compute_checksum_for_string(G_CHECKSUM_SHA256, "same", -1);
  g_autoptr(GStringChunk) strings = g_string_chunk_new(256);
  g_autoptr(GString) option = g_string_new(scene->option);
  g_string_replace(option, "@", here, 0);
  struct source sources[2];
  struct unit unit = {.directory = absolute(strings, "old/build"),
                      .options = (const char *[]){option->str, NULL},
                      .sources = sources};
  g_auto(GStrv) names = g_strsplit(scene->sources, " ", 0);
  for (char **name = names; *name; name++) {
    const char *digest = strchr(*name, '?') ? NULL : sha256;
    sources[unit.source_count++] = (struct source){
        absolute(strings, g_strchomp(g_strdelimit(*name, "?", ' '))), digest, false};
  }
  struct move move;
  g_auto(GStrv) paths =
      relocate_sources(&unit, absolute(strings, scene->holder),
                       scene->root ? absolute(strings, scene->root) : NULL, &move);
  move_clear(&move);
  g_autofree char *joined = g_strjoinv(" ", paths);
  g_autofree char *prefix = g_strconcat(here, "/", NULL);
  g_autoptr(GString) found = g_string_new(joined);
  g_string_replace(found, prefix, "", 0);
  g_assert_cmpstr(found->str, ==, scene->wanted);
}

static void test_scenes(void) {
  for (size_t s = 0; s < G_N_ELEMENTS(scenes); s++) {
    char folder[] = "scene-XXXXXX";
    CU_ASSERT_FATAL(g_mkdtemp(folder) && chdir(folder) == 0);
    check_scene(&scenes[s]);
    CU_ASSERT_FATAL(chdir("..") == 0);
  }
}

static void test_paths_outside_the_project(void) {
  const struct settings settings = {.folder = "/a/b"};
  g_autofree char *far = settings_relative_path(&settings, "/c/d.c");
  CU_ASSERT_STRING_EQUAL(far, "../../c/d.c");
  CU_ASSERT_FALSE(settings_path_matches(&settings, "d.c", "relative/d.c"));
}

static void test_files_that_vanish_are_named(void) {
  g_autoptr(GPtrArray) none = g_ptr_array_new();
  g_autoptr(GPtrArray) gone = g_ptr_array_new();
  g_ptr_array_add(gone, "vanished");
  const struct inputs inputs[] = {{.sidecars = gone, .binaries = none},
                                  {.sidecars = none, .binaries = gone}};
  for (size_t i = 0; i < G_N_ELEMENTS(inputs); i++) {
    g_autoptr(GError) error = NULL;
    CU_ASSERT(!units_load(&inputs[i], NULL, none, &error) && strstr(error->message, "vanished"));
  }
}

static void test_a_source_that_cannot_be_read_has_no_digest(void) {
  CU_ASSERT_PTR_NULL(
      sha256_of_file("/proc/self/mem")); /* it opens, but its first byte is an error */
}

static void test_git_without_descriptors(void) {
  struct rlimit limit;
  getrlimit(RLIMIT_NOFILE, &limit);
  setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, limit.rlim_max});
  g_autoptr(GError) error = NULL;
  g_autofree char *line = git_line(".", GIT("version"), &error);
  setrlimit(RLIMIT_NOFILE, &limit);
  CU_ASSERT(!line && strstr(error->message, "cannot run git: "));
}

/* GCC 12 gives no column on a very long line. */
static void test_a_place_without_a_column(void) {
  struct source_file file = {.name = "a.c"};
  struct source_function function = {.copies =
                                         &(struct copy){.files = (struct source_file *[]){&file}}};
  g_autoptr(GString) text = g_string_new(NULL);
  append_location(text, &function, (struct place){.line = 2});
  CU_ASSERT_STRING_EQUAL(text->str, "a.c:2");
}

const CU_TestInfo unit_tests[] = {UNIT_TEST(test_scenes),
                                  UNIT_TEST(test_paths_outside_the_project),
                                  UNIT_TEST(test_files_that_vanish_are_named),
                                  UNIT_TEST(test_a_source_that_cannot_be_read_has_no_digest),
                                  UNIT_TEST(test_git_without_descriptors),
                                  UNIT_TEST(test_a_place_without_a_column),
                                  CU_TEST_INFO_NULL};
