/* How each struct of a unit is stored. Writing, reading, the checksum and freeing all follow these
   tables, so a new member needs one row in sidecar_layout.c, one in docs/schemas/sidecar.xsd and,
   if it is an index, a line in sidecar_check.c. */
#ifndef MODEL_SIDECAR_LAYOUT_H
#define MODEL_SIDECAR_LAYOUT_H

#include "model/unit.h"

#define SIDECAR_VERSION "1"
#define CHECKSUM_DIGITS 16

enum field_type {
  FIELD_NUMBER,      /* uint32_t; NONE is "-" */
  FIELD_FACT,        /* fact_id; FACT_NEVER is "-" and FACT_UNMEASURED is "?" */
  FIELD_CHOICE,      /* an enum, by name */
  FIELD_FLAG,        /* bool */
  FIELD_PLACE,       /* source:line:column */
  FIELD_FINGERPRINT, /* in hex */
  FIELD_TEXT,
  FIELD_BYTES /* a string, percent-encoded */
};

/* An attribute of an element, or a column of a row. */
struct field {
  const char *name;
  enum field_type type;
  size_t offset;
  bool is_optional; /* left out when it is `usual`, false or NULL */
  uint32_t usual;
  const char *const *choices;
};

#define NULL_TERMINATED SIZE_MAX

/* An array that a record owns. */
struct list {
  const char *name;
  const struct record *of;
  size_t array_offset;
  size_t count_offset; /* or NULL_TERMINATED, for a string_list */
  bool is_rows;        /* many to an element, as "a,b,c a,b,c", and not an element each */
};

/* Both tables end with a row that has no name. */
struct record {
  size_t size;
  const struct field *fields;
  const struct list *lists;
};

extern const struct record unit_record, function_record;

#define MEMBER(type, object, offset) (*(type *)((char *)(object) + (offset)))

uint32_t list_count(const struct list *list, const void *owner);

static inline void *list_item(const struct list *list, const void *owner, uint32_t index) {
  return MEMBER(char *, owner, list->array_offset) + index * list->of->size;
}

/* Returns a hash of the values, not of their XML, so that reformatting a sidecar is harmless while
   a lost line or a changed digit is found. It builds on the checksum of each function. */
uint64_t unit_checksum(const struct unit *unit, const uint64_t *function_checksums);
uint64_t function_checksum(const struct function *function);

/* Returns NULL if every index but the places and facts is in range, or else a message to free. */
char *unit_find_fault(const struct unit *unit);

#endif
