/* Takes each function's tokens from the preprocessor before the parser sees them, and gives them
   back with the model's marks. */
#ifndef PLUGIN_TOKENS_H
#define PLUGIN_TOKENS_H

#include "plugin/gcc.h"

/* Declarations and types outside functions say what some names in a body mean. */
void note_declaration(tree declaration);
void note_type(tree type);

/* Called when the parser has looked at the first token after a function's declarator. Returns
   whether the body now holds marks. */
bool mark_body(tree function);

/* Returns where the line of a mark starts, as the lexer would have told the parser. */
location_t line_start_at_mark(uint32_t mark);

/* Whether the tokens, of the body being parsed, read a variable by name. */
bool names_variable(uint32_t begin, uint32_t end);

#endif
