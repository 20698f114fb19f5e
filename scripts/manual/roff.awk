# Turns one --help text into roff. The variable `command` is empty for structcov's own help.

function escaped(text) {
  gsub(/\\/, "\\e", text)
  gsub(/-/, "\\-", text)
  gsub(/'/, "\\(aq", text)
  return "\\&" text
}

function start(new_kind, request) {
  if (kind == "verbatim")
    print ".fi"
  kind = new_kind
  if (request != "")
    print request
}

BEGIN { if (command != "") print ".SH \"STRUCTCOV " toupper(command) "\"" }

/^ *$/ { start(""); next }
/^Help Options:/ { start("skipped"); next }
kind == "skipped" { next }
/^Usage:/ { start("verbatim", command == "" ? ".SH SYNOPSIS\n.nf" : ".nf"); next }
/^(Commands.*|.*Options):$/ { start("list"); next }

kind == "list" && /^  [^ ]/ {
  term = substr($0, 3)
  meaning = ""
  if (match(term, /  +/) || match(term, / [^-]/) && RLENGTH--) {
    meaning = substr(term, RSTART + RLENGTH)
    term = substr(term, 1, RSTART - 1)
  }
  print ".TP\n\\fB" escaped(term) "\\fR\n" escaped(meaning)
  next
}
kind == "list" { sub(/^ +/, ""); print escaped($0); next }

command == "" && kind == "" && !described++ { start("prose", ".SH DESCRIPTION") }
/^  / && kind != "verbatim" { start("verbatim", kind == "" ? ".PP\n.nf" : ".nf") }
/^[^ ]/ && kind != "prose" { start("prose", ".PP") }
{ print escaped($0) }

END { start("") }
