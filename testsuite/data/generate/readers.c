/* Code whose branches depend on no input directly, and data that a test has to find a name for. */
#include <string.h>

struct reader { const unsigned char *at, *end, *start; };
static unsigned next(struct reader *r) { return r->at < r->end ? *r->at++ : 0; }
static unsigned next_word(struct reader *r) { unsigned high = next(r); return high << 8 | next(r); }

static int has_header(struct reader *r, unsigned *depth) {
  if (next(r) != 'I' || next(r) != 'M') return 0;
  unsigned size = next_word(r);
  if (size != 12 && size != 4004) return 0;
  if (size == 4004 && (next_word(r) != 0x1234 || next_word(r) * 3 != 30003)) return 0;
  *depth = size == 12 ? 8 : next_word(r);
  return next_word(r) == 1;
}

int decodes(struct reader *r) {
  unsigned depth;
  if (!has_header(r, &depth) || r->at - r->start != 12) return 0;
  return depth * 5 == 1205 && next(r) == 77;
}

static unsigned find(const unsigned char *table, const char *tag) {
  for (unsigned i = 0; i < table[0]; i++) {
    const unsigned char *entry = table + 1 + 4 * i;
    if (entry[0] == tag[0] && entry[1] == tag[1] && entry[2] == tag[2]) return entry[3];
  }
  return 0;
}

int has_tables(const unsigned char *table) {
  unsigned a = find(table, "map"), b = find(table, "hdr"), c = find(table, "idx");
  return a && b && c;
}

struct calibration { int low, high; };
extern const struct calibration limits;
int is_calibrated(int x) { return limits.low * 7 == 70007 && x * 3 == limits.high + 900001; }

struct options { long level; };
int is_verbose(void) {
  extern struct options options;
  extern const char *program_name;
  return options.level * 3 == 3000003 && program_name;
}

struct port { int (*send)(int); int speed; };
void port_open(struct port *port);
int reopens(struct port *port) {
  memset(port, 0, sizeof *port);
  port_open(port);
  return port->speed * 3 == 345600 && port->send(1) * 7 == 7777;
}

int reads_word(const char *bytes, unsigned char at) { return at > 4 && *(const int *)(bytes + at) * 3LL == 370370367; }

#include <math.h>
#include <stdlib.h>
int is_setting(const char *line) {
  char *rest;
  return strncmp(line, "speed=", 6) == 0 && strtol(line + 6, &rest, 10) * 3 == 370368 && strcmp(rest, " km/h") == 0;
}

int is_in_cell(short x, float scale, float shift) {
  return scale > 1.5f && scale < 1.6f && shift < -40000 && (int)floorf(x * scale + shift) * 3 == 1233;
}
