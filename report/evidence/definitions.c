/* What the figures mean and what they leave out, in the words that an assessor reads. */
#include "report/evidence/document.h"

#include "report/gate/settings.h"

static const struct definition_text {
  const char *term, *text;
} limits[] =
    {{"Certification", "structcov produces evidence for a safety case. It is not itself certified "
                       "or qualified; confidence in its use is for the project to establish."},
     {"The standard", "The tables here are a summary. The user's licensed copy of the standard "
                      "governs."},
     {"Source as written",
      "Figures are taken on the source after macro expansion, not on object code. Every function "
      "defined outside system headers in a listed unit is in scope, even if it is never called or "
      "is unreachable. Code that the preprocessor removed, assembly, and files that were not "
      "compiled with the plugin are in no figure."},
     {"Assertions", "assert (...); is one statement. Its argument carries no obligations."},
     {"Not evaluated",
      "Operands that are not evaluated at run time, such as those of sizeof and static "
      "initialisers, carry no obligations. Nor do keywords, calls and variables that a system "
      "header's macro spells. A decision that is a constant expression is listed and is no "
      "obligation; a constant condition in another decision stays in the total."},
     {"Writes through pointers",
      "A write through a pointer, and a callee's write to a global, is not a definition in the "
      "function that is measured. Passing a variable's address counts as a use, a definition or "
      "both. An array is one variable, so its pairs are approximate. Data coupling follows only "
      "the globals that are written and read by name."},
     {"Opted-out functions", "A function with the attribute no_structcov has no probes. Its "
                             "obligations stay in the total as unmeasured, and it is listed."},
     {"Instrumentation",
      "The tests ran on an instrumented build, for the targets and with the options listed. This "
      "document does not show that they pass without instrumentation, or on another target."},
     {"Runs", "A test that failed or was interrupted earns no coverage, and a later attempt "
              "replaces an earlier one. A run without any verdict counts, and is marked. Nothing "
              "is credited by inference across a call."}},
  terms[] = {
      {"Obligation", "One thing that a criterion asks the tests to do. It is covered, justified, "
                     "unmeasured (past a limit of the tool) or open. All four are in the total."},
      {"Percentage", "Covered obligations over the total, rounded down. A justified obligation is "
                     "never counted as tested. With unmeasured obligations there is none."},
      {"Justified", "Not tested, but with a reason that was approved for the function as it is "
                    "now. A target is met when every obligation is covered or justified."},
      {"Decision", "The controlling expression of if, while, do, for or ?:, and any other largest "
                   "expression built with && or ||."},
      {"Condition", "An operand of a decision, after looking through &&, ||, ! and parentheses."},
      {"Vector", "One complete evaluation of a decision: each condition true, false or not "
                 "evaluated. The two vectors of a pair may come from different tests."},
      {"Node", "A longest straight run of code. Each condition and each switch ends one."},
      {"Pair", "A definition of a variable and a use of it in the same function, joined by a path "
               "with no other definition. A p-use is in a condition or switch, and belongs to "
               "each outcome; any other use is a c-use."}};

static const struct definition_text criteria[] = {
    {"function", "Each function was entered."},
    {"exit", "Each return, and each closing brace that control can reach, was reached."},
    {"call", "Each call site made its call. Calls of GCC's built-in functions are no obligations."},
    {"statement", "Each statement, and each declaration that initialises an automatic variable, "
                  "began. Blocks, labels and empty statements are no obligations."},
    {"branch", "Control took each outcome of each if, loop and ?:, each case label, and each "
               "default, written or not. Falling through does not take a case."},
    {"node", "Each node of the flow graph was visited."},
    {"edge", "Each edge of the flow graph was taken."},
    {"edge-pair", "Each path of two edges, and each edge in no such path, was toured."},
    {"prime-path", "Each simple path that is no part of a longer one was toured."},
    {"path", "Each path from entry to exit was toured. A function with a loop is unmeasured."},
    {"decision", "Each decision was seen true and false."},
    {"condition", "Each condition was seen true and false."},
    {"cdc", "Each decision and each condition was seen true and false."},
    {"mcdc", "Unique-cause MC/DC with short-circuiting: for each condition, two vectors have "
             "opposite outcomes, differ in it, and agree in every other condition that both "
             "evaluated."},
    {"mcdc-masking",
     "Masking MC/DC: each condition was seen true and false in vectors that do not mask it. A "
     "vector masks the left operand of an operator whose right operand gave the opposite value."},
    {"all-defs", "Each definition that has a pair reached one of its uses."},
    {"all-uses", "For each pair, the use ran while that definition was the variable's latest."},
    {"all-c-uses", "As all-uses, for the pairs with a c-use."},
    {"all-p-uses", "As all-uses, for the pairs with a p-use."},
    {"all-c-uses-some-p-uses", "As all-c-uses, and one pair of each definition with only p-uses."},
    {"all-p-uses-some-c-uses", "As all-p-uses, and one pair of each definition with only c-uses."},
    {"all-du-paths", "Execution followed each simple definition-clear path of each pair."},
    {"coupling", "For each write of a global and each read of it in another function, the read "
                 "ran while that write was the latest."}};

static const struct definition_text sidetrip = {
    "Sidetrip",
    "A loop that leaves a du-path and returns to it. Here a du-path also counts as covered when it "
    "is what remains of the stretch from definition to use after its loops are erased."};

static void write_definition(xmlTextWriter *xml, const char *element,
                             struct definition_text definition) {
  xml_start(xml, element);
  xml_text(xml, "name", definition.term);
  xml_text(xml, "text", definition.text);
  xml_end(xml);
}

void write_definitions(const struct evidence *evidence) {
  xmlTextWriter *xml = evidence->xml;
  const struct project *project = evidence->project;
  xml_start(xml, "definitions");
  xml_text(xml, "mcdc", project->settings->mcdc == CRITERION_MCDC ? "unique-cause" : "masking");
  put_flag(xml, "sidetrips", project->counts_sidetrips);
  for (size_t l = 0; l < G_N_ELEMENTS(limits); l++)
    write_definition(xml, "limit", limits[l]);
  for (size_t t = 0; t < G_N_ELEMENTS(terms); t++)
    write_definition(xml, "term", terms[t]);
  if (project->counts_sidetrips)
    write_definition(xml, "term", sidetrip);
  for (size_t c = 0; c < G_N_ELEMENTS(criteria); c++) {
    enum criterion criterion;
    if (criterion_parse(criteria[c].term, &criterion, NULL) &&
        criterion_is_in(criterion, project->groups))
      write_definition(xml, "meaning", criteria[c]);
  }
  xml_end(xml);
}
