/* Lets one process name several tests and give their verdicts. Without the plugin, these macros
   compile to nothing and their arguments are not evaluated.

     STRUCTCOV_BEGIN_TEST("coasting");
     passed = test_coasting();
     STRUCTCOV_END_TEST(passed);

   In between, the hits of every thread, in the program and its libraries, belong to that test.
   A test that is not ended earns no coverage. Call them from one thread at a time. */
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

#endif
