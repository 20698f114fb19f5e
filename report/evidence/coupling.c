/* Data coupling through globals, and control coupling through calls between files. */
#include "report/evidence/document.h"

#include "report/coupling.h"

static void write_access(xmlTextWriter *xml, const char *element,
                         const struct source_function *function, struct place at) {
  element_open(xml, element);
  put_place(xml, function, at);
  element_close(xml);
}

void write_coupling(const struct evidence *evidence) {
  xmlTextWriter *xml = evidence->xml;
  element_open(xml, "coupling");
  g_autoptr(GArray) data = data_couplings(evidence->project);
  for (unsigned d = 0; d < data->len; d++) {
    const struct data_coupling *coupling = &g_array_index(data, struct data_coupling, d);
    element_open(xml, "data");
    put_text(xml, "global", coupling->global);
    put_status(xml, coupling->obligation.status);
    write_access(xml, "write", coupling->writer, coupling->write_at);
    write_access(xml, "read", coupling->reader, coupling->read_at);
    element_close(xml);
  }
  g_autoptr(GArray) control = control_couplings(evidence->project);
  for (unsigned c = 0; c < control->len; c++) {
    const struct control_coupling *coupling = &g_array_index(control, struct control_coupling, c);
    element_open(xml, "control");
    put_text(xml, "caller", coupling->caller->name);
    put_place(xml, coupling->callee, function_of(coupling->callee)->at);
    put_tally(xml, &coupling->calls);
    element_close(xml);
  }
  element_close(xml);
}
