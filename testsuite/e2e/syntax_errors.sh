#!/bin/bash
# A file with an error gets exactly the compiler's own messages, and leaves no sidecar.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

check_body() {
  local wanted
  enter error
  printf 'int g(int);\nint good(int a) { return a && g(a); }\nint f(int a, int b) {\n  %s\n' "$1" >a.c
  assert_status 1 "$TARGET_CC" -c a.c
  wanted=$STDERR
  assert_status 1 covcc -c a.c
  assert_equal "$wanted" "$STDERR" "the compiler's messages"
  assert_equal a.c "$(ls -A)" "the files left"
}

bodies=(
  # Unbalanced brackets
  'if (a && (b) return 1; return 0; }'
  'if (a && b)) return 1; return 0; }'
  'return g(a || b]; }'
  'return (a ? b : 1; }'
  'if (a) { return 1; } } return 0; }'
  'while (a { a--; } return 0; }'
  # A missing operand
  'if (a && ) return 1; return 0; }'
  'if (|| b) return 1; return 0; }'
  'if () return 1; return 0; }'
  'if (!) return 1; return 0; }'
  'if (a + && b) return 1; return 0; }'
  'return a ? b : ; }'
  'return a ? b; }'
  'switch () { } return 0; }'
  # A missing semicolon or keyword
  'a = a && b return a; }'
  'return a || b }'
  'int c = a ? 1 : 2 int d; return c; }'
  'for (a = 0; a < b) b--; return 0; }'
  'do a--; while (a && b) return 0; }'
  'do a--; return 0; }'
  'if a return 1; return 0; }'
  'else return 1; }'
  'if (a) }'
  'switch (a) { case 1 return 1; } return 0; }'
  'if (a b) return 1; return 0; }'
  # The end of the file in a body
  ''
  'if (a &&'
  'if (a) { return 1;'
  'return a ? b'
  'return a; /* unfinished'
  # Well formed, but wrong
  'if (a && undeclared) return 1; return 0; }'
  'if (a) break; return 0; }'
  'if (a) goto nowhere; return 0; }'
  'struct { int m; } s = {a}; if (s) return 1; return 0; }'
  '(a ? a : b) = 1; return 0; }'
)
check_each check_body "${bodies[@]}"
