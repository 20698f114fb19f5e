#!/bin/bash
# A function in several units is one function if they compiled it alike, and variants if not.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

require jq

cat >common.h <<'EOF'
static inline int both(int a, int b) {
  if (a && b)
    return a;
  return 0;
}
static inline int scaled(int a) { return a * SCALE; }
EOF
cat >one.c <<'EOF'
#define SCALE 1
#include "common.h"
int two(void);
int main(void) { return !both(1, 1) + scaled(0) + two(); }
EOF
mkdir src
cat >src/two.c <<'EOF'
#define SCALE 2
#include "../common.h"
int two(void) { return both(0, 0) + both(1, 0); }
EOF

# measure NAME FLAG...: the flags are for one.c alone.
measure() {
  enter "$1"
  covcc -c "${@:2}" ../one.c
  covcc -c ../src/two.c
  covcc one.o two.o -o program
  ./program
  structcov report --format=json -o report.json
}

measure alike
assert_figures report.json both mcdc=2/2 statement=3/3 all-uses=5/5 all-du-paths=5/5
assert_figures report.json '' function=4/5
assert_equal '[1,2]' "$(jq -c '[.functions[] | select(.name == "scaled").variant]' report.json)"

# The unit without data flow proves none, and hides none.
measure mixed -fplugin-arg-structcov-criteria=mcdc
assert_figures report.json both mcdc=2/2 all-uses=3/5
assert_equal '{"covered":0,"justified":0,"unmeasured":1,"total":1}' \
  "$(jq -c '.functions[] | select(.name == "main").criteria["all-uses"]' report.json)"
assert_status 1 structcov check --min all-uses=0

measure limited -fplugin-arg-structcov-du-path-limit=1
assert_figures report.json both mcdc=2/2 all-uses=5/5
assert_figures report.json '' function=4/5

# Cases, paths and globals are united too. The same tokens on other lines are a variant.
enter whole
cat >pick.h <<'EOF'
extern int level;
static int pick(int a) { switch (a) { case 1: return level; } return 0; }
static int placed(void) {
#ifdef FIRST
  return 0;
#else
  return 0;
#endif
}
EOF
printf '#include "pick.h"\nint level, other(void); int main(void) { level = 0; return pick(0) + other(); }\n' >main.c
printf '#define FIRST\n#include "pick.h"\nint other(void) { return pick(1); }\n' >other.c
covcc -fplugin-arg-structcov-criteria=all main.c other.c -o program
./program
structcov report --format=json -o report.json
assert_figures report.json pick branch=2/2 path=2/2 coupling=1/1
assert_equal '[1,2]' "$(jq -c '[.functions[] | select(.name == "placed").variant]' report.json)"

# The unit that emits an inline function declares it again, which makes no variant.
enter emitted
echo 'inline int sign(int x) { return x > 0 ? 1 : 0; }' >sign.h
printf '#include "sign.h"\nextern inline int sign(int x);\n' >sign.c
printf '#include "sign.h"\nint main(void) { return sign(1) + sign(0) - 1; }\n' >main.c
build_and_run main.c sign.c
structcov report --format=json -o report.json
assert_figures report.json sign mcdc=1/1 branch=2/2
