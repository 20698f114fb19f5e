/* Checks a sequence covering array by brute force.

     sequences N T [A:B]... <ARRAY.csv      the events are 1 to N

   Prints "ROWS COVERED/ALLOWED", and exits with 1 if a row is no permutation or breaks a
   constraint. An ordering is allowed if all the events can be put in a row with it and the
   constraints. */
#include <glib.h>
#include <stdio.h>

enum { MAX_EVENTS = 100, MAX_ROWS = 1000, MAX_PAIRS = 200 };

struct pair {
  unsigned earlier, later;
};

static unsigned events, strength, row_count, constraint_count, covered, allowed;
static unsigned places[MAX_ROWS][MAX_EVENTS + 1]; /* from 1 */
static struct pair pairs[MAX_PAIRS];              /* the constraints, and then an ordering */

static unsigned number(const char *text) { return (unsigned)g_ascii_strtoull(text, NULL, 10); }

static bool row_obeys(const unsigned *place, unsigned first, unsigned end) {
  for (unsigned p = first; p < end; p++)
    if (place[pairs[p].earlier] >= place[pairs[p].later])
      return false;
  return true;
}

/* Pushing events back until every pair holds ends only if the pairs have no cycle. */
static bool can_hold(unsigned count) {
  unsigned place[MAX_EVENTS + 1] = {0};
  for (unsigned round = 0; round <= count && !row_obeys(place, 0, count); round++)
    for (unsigned p = 0; p < count; p++)
      place[pairs[p].later] = MAX(place[pairs[p].later], place[pairs[p].earlier] + 1);
  return row_obeys(place, 0, count);
}

static void check_orderings(unsigned previous, unsigned count) {
  if (count == constraint_count + strength - 1) {
    bool is_covered = false;
    for (unsigned r = 0; r < row_count && !is_covered; r++)
      is_covered = row_obeys(places[r], constraint_count, count);
    covered += is_covered;
    allowed += can_hold(count);
    return;
  }
  for (unsigned event = 1; event <= events; event++) {
    pairs[count] = (struct pair){previous, event};
    check_orderings(event, count + 1);
  }
}

static bool read_row(const char *line, unsigned *place) {
  g_auto(GStrv) cells = g_strsplit(line, ",", -1);
  for (unsigned c = 0; cells[c]; c++) {
    unsigned event = number(cells[c]);
    if (event < 1 || event > events || place[event])
      return false;
    place[event] = c + 1;
  }
  return g_strv_length(cells) == events && row_obeys(place, 0, constraint_count);
}

int main(int argc, char **argv) {
  g_assert(argc >= 3 && argc < MAX_PAIRS - 5 && number(argv[1]) <= MAX_EVENTS);
  events = number(argv[1]);
  strength = number(argv[2]);
  for (int a = 3; a < argc; a++)
    pairs[constraint_count++] = (struct pair){number(argv[a]), number(strchr(argv[a], ':') + 1)};
  for (char line[1000]; fgets(line, sizeof line, stdin); row_count++)
    if (row_count == MAX_ROWS || !read_row(line, places[row_count])) {
      fprintf(stderr, "invalid row: %s", line);
      return 1;
    }
  for (unsigned event = 1; event <= events; event++)
    check_orderings(event, constraint_count);
  printf("%u %u/%u\n", row_count, covered, allowed);
  return 0;
}
