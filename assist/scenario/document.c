/* Parses the XML, and refuses by name and line what the flattening would not honour. */
#include "assist/scenario/document.h"

#include <libxml/parser.h>
#include <string.h>

#include "model/whole_file.h"

#define SCXML_NAMESPACE "http://www.w3.org/2005/07/scxml"
#define ACTIONS "assign raise if log"
#define OWN_ATTRIBUTES "time wait required cases reset"

static const struct grammar {
  const char *name, *attributes, *own_attributes, *children;
} grammar[] = {
    {"scxml", "version name initial datamodel binding", "reset", "state parallel final datamodel"},
    {"state", "id initial", "",
     "state parallel final history initial transition onentry onexit datamodel"},
    {"parallel", "id", "", "state parallel history transition onentry onexit datamodel"},
    {"final", "id", "", "onentry onexit"},
    {"history", "id type", "", "transition"},
    {"initial", "", "", "transition"},
    {"transition", "event cond target type", "time wait required cases", ACTIONS},
    {"onentry", "", "", ACTIONS},
    {"onexit", "", "", ACTIONS},
    {"datamodel", "", "", "data"},
    {"data", "id expr", "", ""},
    {"assign", "location expr", "", ""},
    {"raise", "event", "", ""},
    {"if", "cond", "", ACTIONS " elseif else"},
    {"elseif", "cond", "", ""},
    {"else", "", "", ""},
    {"log", "label expr", "", ""}};

static bool is_listed(const xmlChar *name, const char *list) {
  g_auto(GStrv) names = g_strsplit(list, " ", -1);
  return g_strv_contains((const char *const *)names, (const char *)name);
}

bool element_is(const xmlNode *element, const char *names) {
  return is_listed(element->name, names);
}

char *element_text(const xmlNode *element, const char *name) {
  const char *namespace = is_listed(BAD_CAST name, OWN_ATTRIBUTES) ? SCENARIO_NAMESPACE : NULL;
  xmlChar *value = xmlGetNsProp(element, BAD_CAST name, BAD_CAST namespace);
  char *text = value ? g_strstrip(g_strdup((const char *)value)) : NULL;
  xmlFree(value);
  return text;
}

GStrv element_words(const xmlNode *element, const char *name) {
  g_autofree char *text = element_text(element, name);
  g_auto(GStrv) pieces = g_strsplit_set(text ? text : "", " \t\r\n,", -1);
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  for (char **piece = pieces; *piece; piece++)
    if (**piece)
      g_strv_builder_add(words, *piece);
  return g_strv_builder_end(words);
}

bool element_fail(GError **error, const xmlNode *element, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  return !*error && fail(error, "%s:%ld: %s", (const char *)element->doc->_private,
                         xmlGetLineNo(element), message);
}

static bool is_in(const xmlNs *namespace, const char *name) {
  return namespace && xmlStrEqual(namespace->href, BAD_CAST name);
}

static bool check_attributes(const xmlNode *element, const struct grammar *rule, GError **error) {
  for (const xmlAttr *attribute = element->properties; attribute; attribute = attribute->next) {
    bool is_own = is_in(attribute->ns, SCENARIO_NAMESPACE);
    if (!is_own && is_listed(attribute->name, rule->own_attributes))
      return element_fail(error, element, "'%s' must be in the namespace " SCENARIO_NAMESPACE,
                          attribute->name);
    if ((is_own || !attribute->ns) &&
        !is_listed(attribute->name, is_own ? rule->own_attributes : rule->attributes))
      return element_fail(error, element, "the attribute '%s' of <%s> is not supported",
                          attribute->name, element->name);
  }
  return true;
}

static bool check_element(xmlNode *element, GError **error) {
  const struct grammar *rule = grammar;
  while (!xmlStrEqual(element->name, BAD_CAST rule->name))
    rule++;
  if (!check_attributes(element, rule, error))
    return false;
  for (xmlNode *child = element->children, *next; child; child = next) {
    next = child->next;
    if ((child->type == XML_TEXT_NODE || child->type == XML_CDATA_SECTION_NODE) &&
        !xmlIsBlankNode(child))
      return element_fail(error, element, "text inside <%s> is not supported", element->name);
    if (child->type != XML_ELEMENT_NODE)
      continue;
    bool is_own = is_in(child->ns, SCENARIO_NAMESPACE);
    if (child->ns && !is_own && !is_in(child->ns, SCXML_NAMESPACE)) {
      xmlUnlinkNode(child);
      xmlFreeNode(child);
    } else if (is_own || !element_is(child, rule->children)) {
      return element_fail(error, child, "<%s> is not supported inside <%s>", child->name,
                          element->name);
    } else if (!check_element(child, error)) {
      return false;
    }
  }
  return true;
}

static bool check_root(xmlDoc *document, GError **error) {
  xmlNode *root = xmlDocGetRootElement(document);
  if (document->intSubset && document->intSubset->children)
    return element_fail(error, root, "declarations in a DOCTYPE are not supported; remove it");
  if (!element_is(root, "scxml") || (root->ns && !is_in(root->ns, SCXML_NAMESPACE)))
    return element_fail(error, root, "the root must be <scxml xmlns=\"" SCXML_NAMESPACE "\">");
  return check_element(root, error);
}

static void keep_first_error(void *parser, xmlError *mistake) {
  GError **error = ((xmlParserCtxt *)parser)->_private;
  g_autofree char *message = g_strchomp(g_strdup(mistake->message));
  if (mistake->level >= XML_ERR_ERROR && !*error)
    fail(error, "%d: this is not well-formed XML: %s", mistake->line, message);
}

xmlDoc *scxml_read(const char *path, GError **error) {
  size_t size;
  g_autofree char *bytes = read_whole_file(path, LIMIT_TYPED_FILE, &size, error);
  if (!bytes)
    return NULL;
  xmlParserCtxt *parser = xmlNewParserCtxt();
  parser->_private = error;
  parser->sax->serror = keep_first_error;
  xmlDoc *document = xmlCtxtReadMemory(parser, bytes, (int)size, NULL, NULL,
                                       XML_PARSE_NONET | XML_PARSE_BIG_LINES);
  xmlFreeParserCtxt(parser);
  if (!document && !*error)
    fail(error, "1: the file is empty");
  g_prefix_error(error, "%s:", path);
  if (document)
    document->_private = (void *)path;
  if (document && !*error && check_root(document, error))
    return document;
  xmlFreeDoc(document);
  return NULL;
}
