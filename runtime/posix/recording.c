/* Starts and stops recording, and switches between the tests that a process names. */
#include "runtime/core/hits.h"
#include "runtime/posix/environment.h"
#include "runtime/posix/folder.h"
#include "runtime/posix/peers.h"

/* structcov.h declares these for users. */
RUNTIME_ENTRY void __structcov_begin_test(const char *group, const char *name);
RUNTIME_ENTRY void __structcov_end_test(int passed);

_Static_assert(sizeof((struct text *)0)->bytes == RUN_TEST_NAME_SIZE, "a test name is a text");

static struct folder run_folder;
static struct run_file current_file;
static struct test outer_test; /* from the environment */
static struct test named_test;
static struct text journal_path;
static struct text scratch;

static const char *cause_of(long error) {
  if (error == -ENOSPC || error == -EDQUOT)
    return "the disk is full";
  if (error == -EROFS || error == -EACCES || error == -EPERM)
    return "it is not writable";
  if (error == -ENOTDIR || error == -ELOOP)
    return "a file or a symbolic link is in the way";
  if (error == -ENAMETOOLONG)
    return "its path or the test's name is too long";
  if (error == -EFBIG)
    return "the limit on file size is too low";
  return "a run file cannot be created";
}

static void inherit_warning(struct peer *peer, void *unused) {
  (void)unused;
  own_peer.has_warned |= peer->has_warned;
}

static void warn_once(long error) {
  peers_visit(inherit_warning, NULL);
  if (own_peer.has_warned)
    return;
  own_peer.has_warned = true;
  text_set(&scratch, "structcov: coverage is not recorded in ");
  text_add(&scratch, run_folder.path.bytes);
  text_add(&scratch, ": ");
  text_add(&scratch, cause_of(error));
  text_add(&scratch, "; fix that, or set " FOLDER_VARIABLE " to another folder");
  size_t size = string_size(scratch.bytes);
  scratch.bytes[size - 1] = '\n';
  SYSTEM(write, 2, scratch.bytes, size);
}

static void add_to_journal(void) {
  text_set(&scratch, run_folder.path.bytes);
  text_add(&scratch, "/");
  text_add(&scratch, current_file.name.bytes);
  long journal = system_open(AT_FDCWD, journal_path.bytes, O_WRONLY | O_APPEND | O_NOFOLLOW);
  SYSTEM(write, journal, scratch.bytes, string_size(scratch.bytes));
  SYSTEM(close, journal);
}

static void copy_test(struct test *copy, const struct test *test) {
  copy->attempt = test->attempt;
  copy->start = test->start;
  text_set(&copy->name, test->name.bytes);
  copy->name.length = test->name.length;
}

static void record_under(const struct test *named) {
  if (named)
    copy_test(&named_test, named);
  own_peer.named = named ? &named_test : NULL;
  long folder = folder_open(&run_folder);
  long result =
      folder < 0 ? folder : run_file_open(&current_file, folder, named ? named : &outer_test);
  SYSTEM(close, folder);
  if (result < 0)
    warn_once(result);
  else if (current_file.is_new && journal_path.length > 0)
    add_to_journal();
}

static void switch_own_test(uint32_t verdict, const struct test *next) {
  if (!own_peer.named && !next)
    return;
  if (own_peer.named && current_file.header)
    current_file.header->verdict = verdict;
  run_file_finish(&current_file);
  run_file_detach();
  record_under(next);
}

static void read_environment(void) {
  const char *name = system_variable(TEST_VARIABLE);
  text_set(&outer_test.name, name ? name : "");
  outer_test.start = system_time();
  const char *attempt = system_variable(ATTEMPT_VARIABLE);
  if (attempt) {
    outer_test.attempt = take_hex(&attempt);
    outer_test.start = take_hex(&attempt);
    text_set(&journal_path, attempt);
  }
}

/* Makes the programs that this process starts from now on record under `test`. */
static void write_environment(const struct test *test) {
  static char *name_entry;
  static char *attempt_entry;
  text_set(&scratch, "");
  if (test->attempt) {
    text_add_hex(&scratch, test->attempt);
    text_add(&scratch, ":");
    text_add_hex(&scratch, test->start);
    text_add(&scratch, ":");
    text_add(&scratch, journal_path.bytes);
  }
  system_set_variable(&attempt_entry, ATTEMPT_VARIABLE, &scratch);
  system_set_variable(&name_entry, TEST_VARIABLE, &test->name);
}

static void find_peer_in_test(struct peer *peer, void *found) {
  if (peer->named)
    *(const struct peer **)found = peer;
}

static void start_recording(void) {
  read_environment();
  folder_find(&run_folder);
  /* A library that is loaded during a test joins it. The environment then describes that test. */
  const struct peer *in_test = NULL;
  peers_visit(find_peer_in_test, &in_test);
  if (in_test)
    copy_test(&outer_test, in_test->outer);
  own_peer.outer = &outer_test;
  record_under(in_test ? in_test->named : NULL);
  own_peer.switch_test = switch_own_test;
}

static void stop_recording(void) {
  own_peer.switch_test = NULL;
  run_file_finish(&current_file);
}

/* Before every other constructor of this program or library, and after every destructor. */
#define IN_SECTION(name) __attribute__((used, section(name)))
IN_SECTION(".init_array.00000") static void (*start_entry)(void) = start_recording;
IN_SECTION(".fini_array.00000") static void (*stop_entry)(void) = stop_recording;

struct test_switch {
  uint32_t verdict;
  const struct test *next;
};

static void switch_peer(struct peer *peer, void *data) {
  const struct test_switch *change = data;
  peer->switch_test(change->verdict, change->next);
}

void __structcov_begin_test(const char *group, const char *name) {
  static struct test next;
  long process = SYSTEM(getpid);
  uint64_t now = system_time();
  next.start = now > next.start ? now : next.start + 1;
  next.attempt = run_hash(next.start, &process, sizeof process) | 1;
  text_set(&next.name, group ? group : "");
  text_add(&next.name, group ? "/" : "");
  text_add(&next.name, name ? name : "");
  peers_visit(switch_peer, &(struct test_switch){RUN_NO_VERDICT, &next});
  write_environment(&next);
}

void __structcov_end_test(int passed) {
  peers_visit(switch_peer, &(struct test_switch){passed ? RUN_PASSED : RUN_FAILED, NULL});
  write_environment(&outer_test);
}
