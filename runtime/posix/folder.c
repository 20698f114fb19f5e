/* Finds and creates the folder for run files. */
#include "runtime/posix/folder.h"

#include "runtime/posix/environment.h"

/* For a line of /proc/self/maps, "LOW-HIGH MODE OFFSET DEVICE INODE PATH", that covers this code:
   sets `path` to the folder of PATH. */
static bool take_own_folder(char *line, struct text *path) {
  const char *cursor = line;
  uintptr_t here = (uintptr_t)folder_find;
  if (take_hex(&cursor) > here || take_hex(&cursor) <= here)
    return false;
  char *first = NULL;
  char *last = NULL;
  for (; *line; line++)
    if (*line == '/') {
      first = first ? first : line;
      last = line;
    }
  if (!first)
    return false;
  last[1] = '\0';
  text_set(path, first);
  return true;
}

static bool find_own_folder(struct text *path) {
  static struct text line;
  /* The kernel formats only as many lines as are asked for, and a program's own come first. */
  static char chunk[512];
  long maps = system_open(AT_FDCWD, "/proc/self/maps", O_RDONLY);
  bool found = false;
  for (long size; !found && (size = SYSTEM(read, maps, chunk, sizeof chunk)) > 0;)
    for (long i = 0; i < size && !found; i++)
      if (chunk[i] == '\n') {
        found = take_own_folder(line.bytes, path);
        text_set(&line, "");
      } else {
        text_add(&line, (char[]){chunk[i], '\0'});
      }
  SYSTEM(close, maps);
  return found;
}

static void find_current_folder(struct text *path) {
  long size = SYSTEM(getcwd, path->bytes, sizeof path->bytes);
  if (size > 0)
    path->length = (size_t)size - 1;
  else
    text_set(path, ".");
  text_add(path, "/");
}

void folder_find(struct folder *folder) {
  const char *chosen = system_variable(FOLDER_VARIABLE);
  folder->is_chosen = chosen != NULL;
  if (chosen ? *chosen != '/' : !find_own_folder(&folder->path))
    find_current_folder(&folder->path);
  text_add(&folder->path, chosen ? chosen : DEFAULT_FOLDER);
}

static long create_with_parents(char *path) {
  for (char *slash = path + 1; *slash; slash++)
    if (*slash == '/') {
      *slash = '\0';
      SYSTEM(mkdirat, AT_FDCWD, path, 0777);
      *slash = '/';
    }
  return SYSTEM(mkdirat, AT_FDCWD, path, 0777);
}

long folder_open(struct folder *folder) {
  if (!text_fits(&folder->path))
    return -ENAMETOOLONG;
  int flags = O_PATH | O_DIRECTORY | (folder->is_chosen ? 0 : O_NOFOLLOW);
  long result = system_open(AT_FDCWD, folder->path.bytes, flags);
  if (result != -ENOENT)
    return result;
  result = create_with_parents(folder->path.bytes);
  return result < 0 && result != -EEXIST ? result
                                         : system_open(AT_FDCWD, folder->path.bytes, flags);
}
