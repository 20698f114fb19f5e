/* C source as written, split into its directives, declarations and function definitions. */
#ifndef REPORT_GATE_ITEMS_H
#define REPORT_GATE_ITEMS_H

#include <glib.h>
#include <stdint.h>

enum item_kind { ITEM_DECLARATION, ITEM_FUNCTION, ITEM_MACRO, ITEM_DIRECTIVE };

/* Every name is interned. */
struct item {
  enum item_kind kind;
  uint32_t first_line, last_line;
  GString *tokens;     /* without comments and spacing, after those of each #if around it */
  GPtrArray *declared; /* the names that it gives a meaning to; none for a function */
  GPtrArray *used;     /* the names in it and in those #ifs */
  GPtrArray *pasted;   /* a glob for each name that its ## can make */
  GPtrArray *included; /* the base name of each file that it includes */
  bool renumbers;      /* it is #line, or a line marker such as `# 5 "a.y"` */
};

/* Returns each struct item *. Text that is not C gives some items too. */
GPtrArray *items_of(const char *text);

#endif
