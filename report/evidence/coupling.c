/* Data coupling through globals, and control coupling through calls between files. */
#include "report/evidence/document.h"

#include "report/coupling.h"

static void write_access(xmlTextWriter *xml, const char *element,
                         const struct source_function *function, struct place at) {
  xml_start(xml, element);
  put_place(xml, function, at);
  xml_end(xml);
}

void write_coupling(const struct evidence *evidence) {
  xmlTextWriter *xml = evidence->xml;
  xml_start(xml, "coupling");
  g_autoptr(GArray) data = data_couplings(evidence->project);
  for (unsigned d = 0; d < data->len; d++) {
    const struct data_coupling *coupling = &g_array_index(data, struct data_coupling, d);
    xml_start(xml, "data");
    xml_text(xml, "global", coupling->global);
    put_status(xml, coupling->obligation.status);
    write_access(xml, "write", coupling->writer, coupling->write_at);
    write_access(xml, "read", coupling->reader, coupling->read_at);
    xml_end(xml);
  }
  g_autoptr(GArray) control = control_couplings(evidence->project);
  for (unsigned c = 0; c < control->len; c++) {
    const struct control_coupling *coupling = &g_array_index(control, struct control_coupling, c);
    xml_start(xml, "control");
    xml_text(xml, "caller", coupling->caller->name);
    put_place(xml, coupling->callee, function_of(coupling->callee)->at);
    put_tally(xml, &coupling->calls);
    xml_end(xml);
  }
  xml_end(xml);
}
