/* One short test of SQLite, chosen by a number. The linker puts it in place of the workload's main,
   so that SQLite is not compiled again. */
#include <stdio.h>
#include <stdlib.h>

struct sqlite3;
int sqlite3_open(const char *name, struct sqlite3 **database);
int sqlite3_exec(struct sqlite3 *database, const char *script,
                 int (*on_row)(void *, int, char **, char **), void *context, char **message);
int sqlite3_close(struct sqlite3 *database);
int run_query(int argc, char **argv) __asm__("__wrap_main");

#define COUNT(array) (sizeof(array) / sizeof *(array))

static const char *const values[] = {"count(*)",         "avg(a)",
                                     "group_concat(b)",  "upper(b) || a",
                                     "json_array(a)",    "rank() OVER (ORDER BY b)",
                                     "date(a, '+1 day')"};
static const char *const filters[] = {"a > 2", "b LIKE '%e'", "a IN (SELECT a + 1 FROM t)",
                                      "a BETWEEN 1 AND 3 OR b IS NULL", "b GLOB '[a-o]*'"};
static const char *const endings[] = {"ORDER BY 1", "GROUP BY b", "LIMIT 2", "UNION SELECT 1"};

int run_query(int argc, char **argv) {
  unsigned long number = argc > 1 ? strtoul(argv[1], NULL, 10) : 0;
  char script[512];
  (void)snprintf(script, sizeof script,
                 "CREATE TABLE t(a INTEGER PRIMARY KEY, b TEXT UNIQUE);"
                 "INSERT INTO t VALUES (1, 'one'), (2, NULL), (3, 'three'), (%lu, 'more');"
                 "SELECT %s FROM t WHERE %s %s;",
                 number + 4, values[number % COUNT(values)], filters[number / 10 % COUNT(filters)],
                 endings[number / 50 % COUNT(endings)]);
  struct sqlite3 *database;
  return sqlite3_open(":memory:", &database) || sqlite3_exec(database, script, NULL, NULL, NULL) ||
         sqlite3_close(database);
}
