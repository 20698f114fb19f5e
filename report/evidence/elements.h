/* Writes the elements that the parts of the evidence have in common. */
#ifndef REPORT_EVIDENCE_ELEMENTS_H
#define REPORT_EVIDENCE_ELEMENTS_H

#include "report/figures.h"
#include "report/xml_elements.h"

/* Each adds an attribute to the open element. */
void put_flag(xmlTextWriter *xml, const char *name, bool is_set);
void put_time(xmlTextWriter *xml, const char *name, int64_t seconds);
void put_status(xmlTextWriter *xml, enum obligation_status status);

/* Adds the attributes covered, justified, unmeasured, open, total and percentage. */
void put_tally(xmlTextWriter *xml, const struct tally *tally);

/* Adds the attributes function, file and line. */
void put_place(xmlTextWriter *xml, const struct source_function *function, struct place at);

#endif
