/* Finds moved sources by the ends of their paths.

     compiled   /ci/job7/src/brake.c  in /ci/job7/build
     found      /home/x/build/brake.o, and above it /home/x/ + src/brake.c
     move       /ci/job7 -> /home/x

   The old tree may still exist, as it does after a copy or for an object from a shared cache. */
#include "report/relocation.h"

#include <string.h>

#include "report/sources.h"

struct search {
  const struct unit *unit;
  const char *folder; /* of the holder */
  const char *root;
};

struct candidate {
  struct move move;
  bool has_same_text;
  size_t ending_length;
  bool has_rival; /* another file fits as well */
};

void move_clear(struct move *move) {
  g_clear_pointer(&move->from, g_free);
  g_clear_pointer(&move->to, g_free);
}

/* Returns the rest of a path that is in `folder`, or NULL. */
static const char *path_below(const char *folder, const char *path) {
  size_t length = strlen(folder);
  length -= length > 0 && folder[length - 1] == '/';
  bool is_below = strncmp(folder, path, length) == 0 && (!path[length] || path[length] == '/');
  return is_below ? path + length : NULL;
}

char *move_apply(struct move move, const char *path) {
  const char *rest = move.from ? path_below(move.from, path) : NULL;
  return rest ? g_build_filename(move.to, rest, NULL) : NULL;
}

static bool exists(const char *path) { return path && g_file_test(path, G_FILE_TEST_IS_REGULAR); }

static bool move_finds(struct move move, const char *path) {
  g_autofree char *moved = move_apply(move, path);
  return exists(moved);
}

static void consider(struct candidate *best, const struct source *source, const char *ending,
                     const char *base, bool has_same_text) {
  size_t length = strlen(ending);
  if (best->has_same_text == has_same_text && best->ending_length == length) {
    best->has_rival |= g_strcmp0(best->move.to, base) != 0;
  } else if (best->has_same_text == has_same_text ? length > best->ending_length : has_same_text) {
    move_clear(&best->move);
    struct move move = {g_strndup(source->path, (size_t)(ending - source->path)), g_strdup(base)};
    *best = (struct candidate){move, has_same_text, length, false};
  }
}

/* While the old file exists, a namesake is taken for it only if the compiler's folder moved along,
   and if it has the same text or more than its name in common. */
static void search_folder(const struct search *search, const struct source *source,
                          const char *base, struct candidate *best) {
  bool is_gone = !exists(source->path);
  for (const char *ending = source->path; ending; ending = strchr(ending + 1, '/')) {
    g_autofree char *from = g_strndup(source->path, (size_t)(ending - source->path));
    if (!is_gone && !path_below(from, search->unit->directory))
      return;
    g_autofree char *path = g_build_filename(base, ending, NULL);
    if (strcmp(path, source->path) == 0 || !exists(path))
      continue;
    bool has_same_text = source_has_text(source, path);
    if (has_same_text || is_gone || strchr(ending + 1, '/') || strcmp(base, search->folder) == 0)
      consider(best, source, ending, base, has_same_text);
  }
}

static struct move move_by_search(const struct search *search, const struct source *source) {
  struct candidate best = {0};
  g_autofree char *base = g_strdup(search->folder);
  for (char *slash; (slash = strrchr(base, '/')); *slash = '\0')
    search_folder(search, source, base, &best);
  if (!best.has_same_text && !exists(source->path)) {
    g_autofree char *here = resolved_path(".");
    search_folder(search, source, here, &best);
  }
  if (best.has_rival)
    move_clear(&best.move);
  return best.move;
}

/* As in GCC, the last map that fits is the one that holds. */
static struct move move_by_prefix_map(const struct search *search, const char *path) {
  for (unsigned o = g_strv_length((char **)search->unit->options); o-- > 0;) {
    const char *option = search->unit->options[o];
    const char *old = strchr(option, '=');
    const char *new = strrchr(option, '=');
    if (old == new || !g_pattern_match_simple("-f*-prefix-map=*", option))
      continue;
    struct move move = {g_strndup(old + 1, (size_t)(new - old - 1)),
                        g_canonicalize_filename(new + 1, search->root)};
    if (move_finds(move, path))
      return move;
    move_clear(&move);
  }
  return (struct move){0};
}

static struct move move_to_root(const char *root, const char *path) {
  for (const char *ending = path; ending; ending = strchr(ending + 1, '/')) {
    struct move move = {g_strndup(path, (size_t)(ending - path)), g_strdup(root)};
    if (move_finds(move, path))
      return move;
    move_clear(&move);
  }
  return (struct move){0};
}

/* A file is at home if it exists and its unit still lies in the folder where the compiler ran. */
static struct move find_move(const struct search *search, const struct source *source) {
  bool is_gone = !exists(source->path);
  struct move move = {0};
  if (search->root)
    move = move_to_root(search->root, source->path);
  if (!move.from && (is_gone || !path_below(search->unit->directory, search->folder)))
    move = move_by_search(search, source);
  if (!move.from && is_gone)
    move = move_by_prefix_map(search, source->path);
  return move;
}

static char *relocate(const struct search *search, const struct source *source,
                      struct move main_move) {
  g_autofree char *moved = move_apply(main_move, source->path);
  if (moved && (!source->sha256 || exists(moved)))
    return g_steal_pointer(&moved);
  if (!source->sha256 || exists(source->path))
    return g_strdup(source->path);
  struct move own = find_move(search, source);
  char *path = move_apply(own, source->path);
  move_clear(&own);
  return path ? path : g_strdup(moved ? moved : source->path);
}

GStrv relocate_sources(const struct unit *unit, const char *holder, const char *root,
                       struct move *move) {
  g_autofree char *holder_folder = g_path_get_dirname(holder);
  g_autofree char *folder = resolved_path(holder_folder);
  const struct search search = {unit, folder, root};
  *move = unit->sources[0].sha256 ? find_move(&search, unit->sources) : (struct move){0};
  GStrv paths = g_new0(char *, unit->source_count + 1);
  for (uint32_t s = 0; s < unit->source_count; s++)
    paths[s] = relocate(&search, &unit->sources[s], *move);
  return paths;
}
