# Lists the candidate faults in C files, one to a line at most: the first rule that applies to it.
# Prints FILE, LINE, KIND and the new text of the line, separated by tabs.

function seed(kind, start, size, replacement) {
  print FILENAME "\t" FNR "\t" kind "\t" substr($0, 1, start - 1) replacement substr($0, start + size)
  return 1
}

function swap(kind, from, to, at) {
  at = index(code, from)
  return at && seed(kind, at, length(from), to)
}

function add_one(kind) {
  return match(code, /[^A-Za-z0-9_.][0-9]+([^A-Za-z0-9_.]|$)/) &&
    match(substr(code, first = RSTART + 1), /^[0-9]+/) &&
    seed(kind, first, RLENGTH, substr(code, first, RLENGTH) + 1)
}

function change_operator(kind, o) {
  for (o = 1; o < operator_count; o += 2)
    if (swap(kind, " " operators[o] " ", " " operators[o + 1] " "))
      return 1
  return 0
}

function clear_first_member() {
  return match(code, /\{ [a-z_]+/) && seed("initialiser", RSTART, RLENGTH, "{ NULL")
}

# Returns the line with its comments and literals blanked out.
function code_of(line, i, c, result, quote) {
  for (i = 1; i <= length(line); i++) {
    c = substr(line, i, 1)
    if (is_comment)
      is_comment = substr(line, i - 1, 2) != "*/"
    else if (quote != "" && c == "\\") {
      result = result "@"
      i++
    } else if (quote != "")
      quote = c == quote ? "" : quote
    else if (c == "\"" || c == "'")
      quote = c
    else if (!(is_comment = substr(line, i, 2) == "/*")) {
      result = result c
      continue
    }
    result = result "@"
  }
  return result
}

BEGIN { operator_count = split("&& || || && == != != == <= < >= > < <= > >= + - - + += -= | & & |", operators) }

{ code = code_of($0) }
code ~ /^typedef struct/ { is_struct = 1 }
code ~ /^}/ { is_struct = 0 }

code ~ /^#define/ { change_operator("macro") || add_one("macro"); next }
code ~ /^ *#/ { next }
is_struct { swap("type", " size_t ", " unsigned char ") || swap("type", " int ", " char ") || swap("type", " double ", " float "); next }
code ~ /^static .* = / { add_one("initialiser") || clear_first_member(); next }
code ~ / = \{.*\};/ { add_one("initialiser"); next }
code ~ /^ / { change_operator("operator") || add_one("constant") }
