# Writes a random program from `seed`: main.c and other.c, one statement to a line. twin.c is the same
# program with a set of lines beside each value, and prints the set of each variable at the end.
function pick(n) { return int(rand() * n) }
function variable() { return "v[" pick(4) "]" }
function scalar() { return "g" pick(4) }
function member(name) { return name (pick(2) ? ".x" : ".y") }

# The twin's sets are its variables with a capital T before them.
function emit(code, tracking) {
  print code >file
  line[file]++
  print "#undef HERE\n#define HERE (control | (set)1 << " line[file] + (file == "other.c") * 80 ")" >"twin.c"
  print (tracking ~ /@/ ? substitute(tracking, code) : tracking " " code) >"twin.c"
}
function substitute(text, code,    at) {
  at = index(text, "@")
  return substr(text, 1, at - 1) code substr(text, at + 1)
}

# Sets `uses` to the set of the address.
function place(    kind, subscript) {
  kind = pick(6)
  uses = "0"
  if (kind == 0) { subscript = scalar(); uses = "T" subscript; return "v[" subscript " % 4]" }
  if (kind == 1) { uses = "Tp"; return "p[0]" }
  return kind == 2 ? member(pick(2) ? "s" : "t") : kind == 3 ? variable() : scalar()
}
function set_of(name) { return name == "p[0]" ? "*Ap" : "T" name }

function assign(    to, to_uses, a, a_uses, b) {
  to = place(); to_uses = uses
  a = place(); a_uses = uses
  b = place()
  emit(to " = " a " * 3 + " b " + " pick(9) + 1 ";",
       set_of(to) " = HERE | " to_uses " | " a_uses " | " uses " | " set_of(a) " | " set_of(b) ";")
}

function statement(depth,    kind, a, b) {
  kind = pick(depth < 2 ? 12 : 9)
  a = scalar(); b = scalar()
  if (kind == 0) { a = pick(2) ? a : variable(); emit("p = &" a ";", "Tp = HERE; Ap = &T" a ";") }
  else if (kind == 1) emit("s = t;", "Ts.x = HERE | Tt.x; Ts.y = HERE | Tt.y;")
  else if (kind == 2) emit("memcpy(&t, v + 1, sizeof t);", "Tt.x = HERE | Tv[1]; Tt.y = HERE | Tv[2];")
  else if (kind == 3 && file == "main.c")
    emit(a " = step(" b ");", "{ set outer = control; control = HERE; Tn = control | T" b "; @ T" a " = Tn; control = outer; }")
  else if (kind < 9) assign()
  else {
    if (kind == 9) emit("for (int i = 0; i < 3; i++) {", "{ set outer = control; @ control = HERE;")
    else emit("if (" a " % 3) {", "{ set outer = control; @ control = HERE | T" a ";")
    statement(depth + 1); statement(depth + 1)
    emit("}", "@ control = outer; }")
  }
}

BEGIN {
  srand(seed)
  shared = "unsigned g0, g1, g2, g3, v[4], *p; EXTERN struct two { unsigned x, y; } s, t;"
  print "#include <stdio.h>\n#include <string.h>\n#define EXTERN\ntypedef unsigned __int128 set;\n" shared >"twin.c"
  print "set control, Tg0, Tg1, Tg2, Tg3, Tv[4], Tp, *Ap, Tn; struct { set x, y; } Ts, Tt;" >"twin.c"
  print "void show(int n, set lines) { for (int l = 0; l < 128; l++) if (lines >> l & 1)" \
    " printf(\"g%d %s.c %d\\n\", n, l < 80 ? \"main\" : \"other\", l % 80); }" >"twin.c"
  print "#include <string.h>\n#define EXTERN extern\nextern " shared >"other.c"
  print "#include <string.h>\n#define EXTERN\n" shared " unsigned step(unsigned);" >"main.c"
  line["main.c"] = line["other.c"] = 3

  file = "other.c"
  emit("unsigned step(unsigned n) {", "@ Tn |= HERE;")
  while (line[file] < 10) statement(0)
  emit("return n + g1;", "Tn |= HERE | Tg1;")
  emit("}", "")

  file = "main.c"
  emit("int main(void) {", "")
  emit("p = &g0;", "Tp = HERE; Ap = &Tg0;")
  while (line[file] < 45) statement(0)
  for (n = 0; n < 4; n++) emit("volatile unsigned seen" n " = g" n ";", "show(" n ", HERE | Tg" n ");")
  emit("}", "")
}
