/* A test as data: calls of one function, each after some inputs have been set.

     struct node object1[1] = {0};       an object
     limit = 7;                          ROOT_GLOBAL
     object1[0].next = NULL;             ROOT_OBJECT
     read_sensor_results[1] = 300;       ROOT_RESULT, occurrence 1
     step(object1, 2);                   ROOT_PARAMETER 0 and 1

   A test starts with static storage as the program initialises it. Arguments, objects and results
   that no setting names are zero. */
#ifndef ASSIST_SYMBOLIC_TEST_CASE_H
#define ASSIST_SYMBOLIC_TEST_CASE_H

#include "model/scalars.h"

enum value_kind {
  VALUE_BITS,    /* an integer extended as its type says, a float's own 32 or 64 bits, or null */
  VALUE_OBJECT,  /* a pointer to `bits` bytes after the start of `object` */
  VALUE_CALLBACK /* a pointer to a stub of the function type that the place points to */
};

struct setting {
  struct input_place place;
  enum value_kind kind;
  uint32_t object;
  uint64_t bits;
};

/* An array that the test owns, zero at first. For a void or incomplete type it is `count` bytes,
   aligned for any type. */
struct test_object {
  uint32_t type, count;
};

struct test_call {
  GArray *settings; /* struct setting */
  uint32_t repeats; /* how often the settings are made and the function is called; at least 1 */
};

struct test_case {
  uint32_t function; /* of the program */
  GArray *objects;   /* struct test_object */
  GArray *calls;     /* struct test_call */
};

struct test_case *test_case_new(uint32_t function);
struct test_case *test_case_copy(const struct test_case *test);
void test_case_free(struct test_case *test);

/* Appends a call that is made once, and returns its empty settings. */
GArray *test_case_add_call(struct test_case *test);

/* Removes the objects that no input leads to, with their settings. */
void drop_unused_objects(struct test_case *test);

static inline struct test_call *call_at(const struct test_case *test, unsigned index) {
  return &g_array_index(test->calls, struct test_call, index);
}

/* Whether a call of this function, which does not return, means that the code went wrong. */
static inline bool is_failure_name(const char *name) {
  return g_str_equal(name, "abort") || g_str_has_prefix(name, "__assert");
}

/* Whether a stub gives it. */
static inline bool is_answer(const struct input_place *place) { return place->root >= ROOT_RESULT; }

/* Stubs are numbered by their symbols, and callbacks after those by their function types. */
static inline uint32_t callback_number(const struct program *program, uint32_t type) {
  return (uint32_t)program->symbols_count + type;
}

/* Returns the type of a place's root, or of one element of a ROOT_OBJECT. */
uint32_t root_type(const struct program *program, const struct test_case *test,
                   const struct input_place *place);

/* Appends the way from a variable of `type` to a place in it, such as ".wheel[2].speed" or nothing.
   Returns false, and appends nothing, if no member or element of the place's size and kind lies
   there: the code reads the bytes as another type, and so must a test. */
bool append_designator(GString *text, const struct program *program, uint32_t type,
                       const struct input_place *place);

typedef struct test_case TestCase;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TestCase, test_case_free)

#endif
