#!/bin/bash
# Each file in must-compile/ builds with the flags on its first line, and exits 0.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

check_program() {
  local flags
  read -ra flags < <(sed -n '1s|^/\* flags:\(.*\)\*/|\1|p' "$1") || fail "line 1 gives no flags"
  enter program
  # `omp atomic compare` came with GCC 12.
  if [[ $1 == */omp_atomic_cmp.c ]] && ! "$TARGET_CC" "${flags[@]}" -fsyntax-only "$1" 2>/dev/null; then
    echo "skipped $1: the compiler lacks its syntax"
    return
  fi
  assert_status 0 covcc "${flags[@]}" "$1" -o program
  assert_status 0 ./program
  compgen -G '*.scov.xml' >/dev/null || fail "no sidecar"
}

check_each check_program "$ROOT"/testsuite/must-compile/*.c
