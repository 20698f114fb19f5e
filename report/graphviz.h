/* Has Graphviz draw a graph. */
#ifndef REPORT_GRAPHVIZ_H
#define REPORT_GRAPHVIZ_H

#include <glib.h>

/* Appends up to `most` characters of any bytes to a label in quotes. */
void graphviz_append_label(GString *dot, const char *bytes, unsigned most);

/* Returns the graph as SVG, or NULL with an error that names the `option` which asked for it. */
char *graphviz_draw(const GString *dot, const char *option, GError **error);

#endif
