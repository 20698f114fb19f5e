/* Does what each argument says, in order. */
#include "structcov.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

void hit_a(void) {}
void hit_b(void) {}
void hit_c(void) {}
void hit_handler(int signal) { (void)signal; }
void *hit_thread(void *data) { return data; }

static void call_library(const char *path) {
  void *library = dlopen(path, RTLD_NOW);
  ((void (*)(void))dlsym(library, "hit_library"))();
  dlclose(library);
}

static void call_in_thread(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, hit_thread, NULL);
  pthread_join(thread, NULL);
}

static void wait_for_file(const char *path) {
  for (int tries = 0; tries < 3000 && access(path, F_OK) != 0; tries++)
    usleep(10000);
}

int main(int argc, char **argv) {
  int first_errno = errno;
  (void)argc;
  for (char *step; (step = *++argv);) {
#define ON(name) if (strcmp(step, name) == 0)
    ON("a") hit_a();
    ON("b") hit_b();
    ON("c") hit_c();
    ON("fail") return 7;
    ON("abort") abort();
    ON("segv") * (volatile int *)0 = 1;
    ON("kill") raise(SIGKILL);
    ON("_exit") _exit(0);
    ON("exec") execv(argv[1], argv + 1);
    ON("fork") {
      if (fork() == 0) {
        hit_c();
        _exit(0);
      }
      wait(NULL);
    }
    ON("system") if (system(*++argv) != 0) abort();
    ON("setenv") setenv(*++argv, "1", 1);
    ON("clearenv") clearenv();
    ON("thread") call_in_thread();
    ON("signal") {
      signal(SIGUSR1, hit_handler);
      raise(SIGUSR1);
    }
    ON("chdir") if (chdir("/") != 0) abort();
    ON("library") call_library(*++argv);
    ON("touch") close(creat(*++argv, 0666));
    ON("await") wait_for_file(*++argv);
    ON("state") printf("errno %d, descriptor %d\n", first_errno, dup(1));
    ON("begin") STRUCTCOV_BEGIN_TEST(*++argv);
    ON("passed") STRUCTCOV_END_TEST(1);
    ON("failed") STRUCTCOV_END_TEST(0);
  }
  return 0;
}
