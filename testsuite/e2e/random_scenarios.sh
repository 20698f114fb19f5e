#!/bin/bash
# Scenarios cost what brute force says is least, and are valid even when the search is cut short.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

reference=$BUILD/testsuite/reference/bin/scenarios

# plan OPTION SEED STATES TRANSITIONS PERCENT: sets $cost and $bound, and has the walks checked.
plan() {
  local option=$1 walked
  shift
  "$reference" model "$@" >model.scxml
  structcov scenario model.scxml "$option" --format=json >plan.json 2>messages
  jq -r '"\(.cost) \(.lower_bound)", (.scenarios[] | "reset", .steps[].event)' plan.json >plan.txt
  read -r cost bound <plan.txt
  walked=$(sed 1d plan.txt | "$reference" cost "$@")
  assert_equal "$walked" "$cost" "cost of the walks for $*"
}

for seed in ${SEEDS:-$(seq "$(sample_size 32)")}; do
  machine=("$seed" $((4 + seed % 7)) 16 $((25 + seed % 4 * 15)))
  ((seed % 2)) || machine=("$seed" 16 70 30)
  least=$("$reference" least "${machine[@]}")
  plan --method=cheapest "${machine[@]}"
  assert_equal "$least $least" "$cost $bound" "cost and bound for ${machine[*]}"
  others=(--method=nearest --method=fewest-steps --time-limit=0 --time-limit=0.001)
  plan "${others[seed / 4 % 4]}" "${machine[@]}"
  ((bound <= least && least <= cost)) || fail "$bound, $least, $cost for ${machine[*]}"
done

plan --method=cheapest 1 250 1000 50
assert_equal "$cost" "$bound"
plan --time-limit=0 1 250 1000 50
((bound < cost)) || fail "no search, and yet no gap"
assert_contains "$(<messages)" "raise --time-limit"
