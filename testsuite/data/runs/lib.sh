# shellcheck shell=bash
# Shared by the tests of runs. They watch which marker functions, named hit_*, are credited.
DATA=$ROOT/testsuite/data/runs
export DATA

# assert_hit "NAME..." [PATH...]: exactly these hit_NAME functions are covered, in sorted order.
assert_hit() {
  local wanted=$1
  shift
  assert_status 0 structcov report --format=json "$@"
  assert_equal "$wanted" "$(jq -r '[.functions[] | select(.criteria.function.covered > 0).name
    | select(startswith("hit_"))[4:]] | sort | join(" ")' <<<"$STDOUT")" "functions hit"
}

# count_runs FOLDER: prints the number of files in it, hidden ones too.
count_runs() {
  find "$1" -type f | wc -l
}

# await FILE: waits for another process to create it.
await() {
  local tries
  for ((tries = 0; tries < 3000; tries++)); do
    [[ ! -e $1 ]] || return 0
    sleep 0.01
  done
  fail "$1 never appeared"
}
