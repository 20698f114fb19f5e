/* Writes the elements that the parts of the evidence have in common. */
#ifndef REPORT_EVIDENCE_ELEMENTS_H
#define REPORT_EVIDENCE_ELEMENTS_H

#include "model/xml_writer.h"
#include "report/figures.h"

void element_open(xmlTextWriter *xml, const char *name);
void element_close(xmlTextWriter *xml);

/* Each adds an attribute to the open element. Text may be any bytes; NULL is left out. */
void put_text(xmlTextWriter *xml, const char *name, const char *bytes);
void put_count(xmlTextWriter *xml, const char *name, uint64_t number);
void put_flag(xmlTextWriter *xml, const char *name, bool is_set);
void put_time(xmlTextWriter *xml, const char *name, int64_t seconds);
void put_status(xmlTextWriter *xml, enum obligation_status status);

/* Adds the attributes covered, justified, unmeasured, open, total and percentage. */
void put_tally(xmlTextWriter *xml, const struct tally *tally);

/* Adds the attributes function, file and line. */
void put_place(xmlTextWriter *xml, const struct source_function *function, struct place at);

#endif
