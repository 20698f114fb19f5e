/* The keywords that can stand in a declaration at file scope, in any dialect of C. */
#ifndef REPORT_GATE_KEYWORDS_H
#define REPORT_GATE_KEYWORDS_H

bool is_qualifier(const char *word);

/* Whether brackets after the word hold its operand, and no parameters or declarator. */
bool takes_operand(const char *word);

bool is_keyword(const char *word);

#endif
