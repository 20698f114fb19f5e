/* Everything that differs between GCC versions, or that GCC exports but does not declare. */
#ifndef PLUGIN_COMPAT_H
#define PLUGIN_COMPAT_H

#include "plugin/gcc.h"

/* Returns a complaint if this is not the compiler that the plugin was built for, else "". */
std::string version_mismatch(const plugin_gcc_version *running);

/* Makes the preprocessor give these tokens next. They must stay valid until it has. */
void push_tokens(const cpp_token *tokens, size_t count);

/* Says what a pragma means for the statement after it. */
void classify_pragma(unsigned id, model::token &token);

/* Has `resolve` see each call of a target built-in while it is parsed. It returns what replaces
   the call, or NULL_TREE to leave it to the target. */
void intercept_builtin_calls(tree (*resolve)(location_t, tree function, vec<tree, va_gc> *args));

/* Turns all warnings off or on, and returns whether they were off. */
bool silence_warnings(bool is_silent);

/* Returns the elements of an array that one value of its initialiser stands for. */
std::vector<tree> elements_in(tree value, tree element_type);

location_t macro_expansion_point(const line_map_macro *map);

#endif
