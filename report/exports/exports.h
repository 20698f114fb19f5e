/* The formats that other tools read. docs/exports.md says what each holds. */
#ifndef REPORT_EXPORTS_EXPORTS_H
#define REPORT_EXPORTS_EXPORTS_H

#include "report/formats.h"

report_format format_lcov, format_gcov, format_gcov_json, format_cobertura, format_sonarqube;
report_format format_sarif, format_junit, format_markdown;

#endif
