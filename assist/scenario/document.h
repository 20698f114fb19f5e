/* The XML of a chart, checked against the supported part of SCXML. */
#ifndef ASSIST_SCENARIO_DOCUMENT_H
#define ASSIST_SCENARIO_DOCUMENT_H

#include <libxml/tree.h>

#include "report/status.h"

#define SCENARIO_NAMESPACE "urn:structcov:scenario"

/* Returns a document that has only supported elements and attributes in their proper places, with
   what editors add in other namespaces taken out. Else returns NULL with an error. */
xmlDoc *scxml_read(const char *path, GError **error);

/* Returns an attribute without surrounding space, to free with g_free, or NULL. */
char *element_text(const xmlNode *element, const char *name);

/* Returns the words of an attribute; none if it is missing. */
GStrv element_words(const xmlNode *element, const char *name);

/* Tells whether the element has one of the names in a list between spaces. */
bool element_is(const xmlNode *element, const char *names);

/* Sets an error with the element's file and line, unless there is one already. Returns false. */
bool element_fail(GError **error, const xmlNode *element, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

#define FOR_EACH_CHILD(child, element)                                                             \
  for (xmlNode * (child) = xmlFirstElementChild(element); (child);                                 \
       (child) = xmlNextElementSibling(child))

#endif
