/* System calls for Linux, and the text handling that the port needs. */
#include "runtime/posix/system.h"

#include <sys/auxv.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static __attribute__((noinline)) long enter_kernel(long number, const long arguments[6]) {
#if defined __x86_64__
  register long fourth __asm__("r10") = arguments[3];
  register long fifth __asm__("r8") = arguments[4];
  register long sixth __asm__("r9") = arguments[5];
  __asm__ volatile("syscall"
                   : "+a"(number)
                   : "D"(arguments[0]), "S"(arguments[1]), "d"(arguments[2]), "r"(fourth),
                     "r"(fifth), "r"(sixth)
                   : "rcx", "r11", "memory");
  return number;
#else
  int saved = errno;
  long result = syscall(number, arguments[0], arguments[1], arguments[2], arguments[3],
                        arguments[4], arguments[5]);
  if (result == -1)
    result = -errno;
  errno = saved;
  return result;
#endif
}

long system_call(long number, long a, long b, long c, long d, long e) {
  return enter_kernel(number, (long[]){a, b, c, d, e, 0});
}

long system_open(long folder, const char *name, int flags) {
  return SYSTEM(openat, folder, name, flags | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, 0666);
}

long system_map(void *address, size_t size, long file, size_t offset) {
  long flags = (file < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED) | (address ? MAP_FIXED : 0);
  long arguments[] = {(long)address, (long)size, PROT_READ | PROT_WRITE, flags, file, (long)offset};
#ifdef SYS_mmap2
  arguments[5] /= 4096;
  return enter_kernel(SYS_mmap2, arguments);
#else
  return enter_kernel(SYS_mmap, arguments);
#endif
}

long system_file_size(long file) {
  struct stat64 status;
  status.st_mode = 0;
#ifdef SYS_fstat64
  SYSTEM(fstat64, file, &status);
#else
  SYSTEM(fstat, file, &status);
#endif
  return S_ISREG(status.st_mode) && status.st_nlink > 0 ? (long)status.st_size : -ENOENT;
}

static long append_zeros(long file, size_t size) {
  static char zeros[4096];
  for (long end = SYSTEM(lseek, file, 0, SEEK_END); (size_t)end < size;) {
    size_t missing = size - (size_t)end;
    long written = SYSTEM(write, file, zeros, missing < sizeof zeros ? missing : sizeof zeros);
    if (written < 0)
      return written;
    end += written;
  }
  return 0;
}

long system_reserve(long file, size_t size) {
  /* Growing a file past this limit would raise SIGXFSZ. */
  struct rlimit64 limit = {RLIM64_INFINITY, RLIM64_INFINITY};
  SYSTEM(prlimit64, 0, RLIMIT_FSIZE, NULL, &limit);
  if (limit.rlim_cur < size)
    return -EFBIG;
  long result;
  do
    result = sizeof(long) == 8 ? SYSTEM(fallocate, file, 0, 0, size)
                               : SYSTEM(fallocate, file, 0, 0, 0, size);
  while (result == -EINTR);
  return result == -EOPNOTSUPP ? append_zeros(file, size) : result;
}

uint64_t system_time(void) {
  struct {
    int64_t seconds, nanoseconds;
  } now = {0, 0};
#ifdef SYS_clock_gettime64
  SYSTEM(clock_gettime64, CLOCK_REALTIME, &now);
#else
  SYSTEM(clock_gettime, CLOCK_REALTIME, &now);
#endif
  return (uint64_t)now.seconds * 1000000 + (uint32_t)now.nanoseconds / 1000;
}

/* Returns the variable's place in the environment, or else that of the terminator. */
static size_t find_variable(const char *name) {
  size_t place = 0;
  for (; __environ && __environ[place]; place++) {
    size_t i = 0;
    while (name[i] && __environ[place][i] == name[i])
      i++;
    if (!name[i] && __environ[place][i] == '=')
      break;
  }
  return place;
}

static char *entry_at(size_t place) { return __environ ? __environ[place] : NULL; }

const char *system_variable(const char *name) {
  const char *entry = getauxval(AT_SECURE) ? NULL : entry_at(find_variable(name));
  return entry && entry[string_size(name)] ? entry + string_size(name) : NULL;
}

static void *allocate(size_t size) {
  long result = system_map(NULL, size, -1, 0);
  return is_failure(result) ? NULL : (void *)result;
}

/* The old array stays as it is, for a thread that is reading it. */
static void append_entry(size_t count, char *entry) {
  char **longer = allocate((count + 2) * sizeof *longer);
  if (!longer)
    return;
  for (size_t i = 0; i < count; i++)
    longer[i] = __environ[i];
  longer[count] = entry;
  __atomic_store_n(&__environ, longer, __ATOMIC_RELEASE);
}

static char *copy_string(char *to, const char *from) {
  while ((*to = *from++))
    to++;
  return to;
}

void system_set_variable(char **entry, const char *name, const struct text *value) {
  if (!*entry)
    *entry = allocate(string_size(name) + sizeof value->bytes);
  if (!*entry)
    return;
  char *separator = copy_string(*entry, name);
  *separator = '=';
  copy_string(separator + 1, value->bytes);
  size_t place = find_variable(name);
  if (entry_at(place))
    __environ[place] = *entry;
  else
    append_entry(place, *entry);
}

size_t string_size(const char *string) {
  size_t size = 1;
  while (*string++)
    size++;
  return size;
}

void text_set(struct text *text, const char *string) {
  text->length = 0;
  text->bytes[0] = '\0';
  text_add(text, string);
}

void text_add(struct text *text, const char *string) {
  for (; *string; string++)
    if (++text->length < sizeof text->bytes) {
      text->bytes[text->length - 1] = *string;
      text->bytes[text->length] = '\0';
    }
}

void text_add_hex(struct text *text, uint64_t number) {
  if (number >= 16)
    text_add_hex(text, number / 16);
  text_add(text, (char[]){"0123456789abcdef"[number % 16], '\0'});
}

uint64_t take_hex(const char **cursor) {
  uint64_t number = 0;
  for (char c; (c = **cursor);) {
    ++*cursor;
    if (c >= '0' && c <= '9')
      number = number * 16 + (unsigned)(c - '0');
    else if (c >= 'a' && c <= 'f')
      number = number * 16 + (unsigned)(c - 'a' + 10);
    else
      break;
  }
  return number;
}
