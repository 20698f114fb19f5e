# Rewrites the runtime's assembly so that it can ride along in any object. Give it the file twice.
#
# Every section joins one COMDAT group, so the linker keeps one copy. Every label gets a prefix, so
# none clashes with the unit's own. What only slows the assembler is dropped.
# Sections are named .text and so on, followed by the variable `suffix`.

function renamed(text,    done, word) {
  done = ""
  while (match(text, /[%@]?[A-Za-z_.][A-Za-z0-9_.]*/)) {
    word = substr(text, RSTART, RLENGTH)
    done = done substr(text, 1, RSTART - 1) (word in labels ? labels[word] : word)
    text = substr(text, RSTART + RLENGTH)
  }
  return done text
}

function enter(name, flags, type) {
  if (name != section)
    printf ".section %s,\"%sG\",%%%s,__structcov_runtime,comdat\n", name, flags, type
  section = name
}

function enter_like(name) {
  if (name ~ /^\.text/) enter(".text" suffix, "ax", "progbits")
  else if (name ~ /^\.rodata/) enter(".rodata" suffix, "a", "progbits")
  else if (name ~ /^\.data/) enter(".data" suffix, "aw", "progbits")
  else if (name ~ /^\.bss/) enter(".bss" suffix, "aw", "nobits")
  else if (name ~ /^\.(init|fini)_array/) enter(name, "aw", substr(name, 2, 10))
  else if (name !~ /^\.note/) {
    print "embed.awk: unexpected section " name > "/dev/stderr"
    exit 1
  }
  is_dropped = name ~ /^\.note/
}

NR == FNR {
  name = $1 == ".set" ? $2 : $1
  if (($1 == ".set" || /^[A-Za-z_.][A-Za-z0-9_.]*:/) && sub(/[:,].*/, "", name) && name !~ /^__structcov_/)
    labels[name] = (name ~ /^\.L/ ? ".Lstructcov" : "__structcov.") name
  next
}

$1 ~ /^\.(text|data|bss)$/ { enter_like($1); next }
$1 == ".section" { sub(/,.*/, "", $2); enter_like($2); next }
is_dropped || NF == 0 || /^[ \t]*[#@]/ || $1 ~ /^\.(file|ident|cfi_)/ || /^\.LF[BE][0-9]+:/ { next }
# The unit that carries the runtime chooses the core and the calling convention.
$1 ~ /^\.(cpu|arch|fpu|eabi_attribute)$/ { next }
$1 ~ /^\.(globl|hidden)$/ && $2 in labels { next }
$1 ~ /^\.(string|ascii|pushsection)$/ { print; next }
/^[^ \t]+:/ { print renamed($0); next }
{ operation = $1; $1 = ""; print operation renamed($0) }
