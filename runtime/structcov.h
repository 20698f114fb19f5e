/* Lets one process name several tests and give their verdicts. Without the plugin, these macros
   compile to nothing and their arguments are not evaluated.

     STRUCTCOV_BEGIN_TEST("coasting");
     passed = test_coasting();
     STRUCTCOV_END_TEST(passed);

   In between, the hits of every thread, in the program, its libraries and the programs that it
   starts, belong to that test. A test that is not ended earns no coverage. Call them from one
   thread at a time. */
#ifndef STRUCTCOV_H
#define STRUCTCOV_H

#ifdef __STRUCTCOV__

#ifdef __cplusplus
extern "C" {
#endif
void __structcov_begin_test(const char *group, const char *name)
    __attribute__((__visibility__("hidden")));
void __structcov_end_test(int passed) __attribute__((__visibility__("hidden")));
#ifdef __cplusplus
}
#endif

#define STRUCTCOV_BEGIN_TEST(name) __structcov_begin_test(0, (name))
/* Names the test GROUP/NAME. */
#define STRUCTCOV_BEGIN_TEST_IN(group, name) __structcov_begin_test((group), (name))
#define STRUCTCOV_END_TEST(passed) __structcov_end_test(!!(passed))

#else

/* The arguments still count as used. */
#define STRUCTCOV_BEGIN_TEST(name) ((void)sizeof(*(name)))
#define STRUCTCOV_BEGIN_TEST_IN(group, name) ((void)sizeof(*(group)), (void)sizeof(*(name)))
#define STRUCTCOV_END_TEST(passed) ((void)sizeof(!(passed)))

#endif

/* Logs an event of the current test, with its time, for `structcov sequence` and `scenario`. Any
   thread or signal handler may call it. In firmware it compiles to nothing. */
#if defined __STRUCTCOV__ && defined __linux__
void __structcov_log_event(const char *name) __attribute__((__visibility__("hidden")));
#define structcov_event(name) __structcov_log_event(name)
#else
#define structcov_event(name) ((void)sizeof(*(name)))
#endif

/* Firmware only; elsewhere these too compile to nothing, so one test source serves host and target.

     STRUCTCOV_SET_OUTPUT(write_byte);   void write_byte(char): tests now dump their hits through it
     STRUCTCOV_DUMP();                   writes the hits so far, and keeps them
     STRUCTCOV_CLEAR();                  forgets them

   A test's name must stay valid until the test ends. */
#if defined __STRUCTCOV__ && defined __arm__ && !defined __linux__

void __structcov_set_output(void (*write_byte)(char)) __attribute__((__visibility__("hidden")));
void __structcov_dump(void) __attribute__((__visibility__("hidden")));
void __structcov_clear(void) __attribute__((__visibility__("hidden")));

#define STRUCTCOV_SET_OUTPUT(write_byte) __structcov_set_output(write_byte)
#define STRUCTCOV_DUMP() __structcov_dump()
#define STRUCTCOV_CLEAR() __structcov_clear()

#else

#define STRUCTCOV_SET_OUTPUT(write_byte) ((void)(write_byte))
#define STRUCTCOV_DUMP() ((void)0)
#define STRUCTCOV_CLEAR() ((void)0)

#endif

#endif
