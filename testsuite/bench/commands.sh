# shellcheck shell=bash
# The section `commands`: each command and format, on a small project and on two large ones.

export XDG_CACHE_HOME=$WORK/cache
subjects=(few many sqlite)
declare -A points=([few]=module0.c:30 [many]=module0.c:30 [sqlite]=sqlite3.c:134327)

# commit_then_edit FILE SCRIPT: gives `impact` and `--diff` one changed function.
commit_then_edit() {
  git init -q
  echo '*' >.git/info/exclude
  git add -f ./*.[ch]
  git -c user.name=bench -c user.email=bench@localhost commit -q -m Sources
  sed -i "$2" "$1"
}

write_channels() {
  local unit
  for ((unit = 0; unit < $1; unit++)); do
    sed "s/channel_/channel${unit}_/g" "$(source_of module)" >"module$unit.c"
    echo "channel${unit}_add: channel->faults <= 4"
  done >rules.txt
  {
    seq -f '_Bool channel%g_add(void *, int);' 0 $(($1 - 1))
    echo "_Bool (*const adders[])(void *, int) = {$(seq -f channel%g_add, 0 $(($1 - 1)))};"
    echo "const unsigned adder_count = $1;"
  } >adders.c
}

# The log is that of 10 tests, once for every 10 that the host runs.
record_firmware() (
  local board=$ROOT/examples/firmware/board compile copy
  choose_variant arm-mcdc
  mkdir "$PWD-arm.$$" && cd "$PWD-arm.$$" || exit
  "${compile[@]}" -O0 -I"$ROOT" -nostartfiles --specs=nano.specs --specs=nosys.specs -T "$board.ld" \
    -Wl,--gc-sections,--defsym=end=bss_end "$OLDPWD"/*.c "$board.c" "$(source_of channels)" -o elf
  qemu-system-arm -machine mps2-an385 -display none -no-reboot -serial file:log -kernel elf
  for ((copy = 0; copy < $1 / 10; copy++)); do cat log; done >"$OLDPWD/uart.log"
  rm -r "$PWD"
)

# record_channels UNITS TESTS
record_channels() {
  local compile
  choose_variant default
  write_channels "$1"
  commit_then_edit module0.c 's/> MAX_FAULTS/>= MAX_FAULTS/'
  record_firmware "$2"
  "${compile[@]}" -O0 --coverage -fcondition-coverage -I"$ROOT" -DTESTS="$2" \
    -fplugin-arg-structcov-{trace=1024,integrity=rules.txt} -c ./*.c "$(source_of channels)"
  "$GCC" --coverage ./*.o -o tests
  structcov run --test all -- ./tests
  { echo ID,Tests && seq 0 $(($2 - 1)) | sed 's/.*/R-&,test &/'; } >requirements.csv
  printf 'requirements = requirements.csv\n' >structcov.ini
}

record_sqlite() {
  local compile test
  choose_variant default
  cp "$BUILD"/third-party/sqlite3/sqlite3.[ch] .
  commit_then_edit sqlite3.c 's/^static void upperFunc(.*{$/& (void)argc;/'
  "${compile[@]}" -O0 --coverage -fcondition-coverage -c sqlite3.c
  "$GCC" --coverage "$(source_of queries)" -Wl,--wrap=main sqlite3.o -o tests -lm
  for ((test = 0; test < 200; test++)); do
    structcov run --test "query $test" -- ./tests "$test"
  done
  ! structcov run --test failing -- sh -c './tests 200; false'
}

# cell FOLDER ARGUMENT...: processor time and memory. A gate that is not met takes as long.
cell() (
  local processor memory
  cd "$1" || exit
  # shellcheck disable=SC2016
  read -r _ _ processor memory < <(race 1 -- "$WORK/command.out" \
    sh -c '"$@" 2>"$0"; [ $? -le 1 ] || ! cat "$0" >&2' "$WORK/command.err" structcov "${@:2}")
  awk -v ms="$processor" -v mb="$memory" 'BEGIN { printf " %.2f s, %.0f MB |", ms / 1000, mb }'
)

# row NAME "SUBJECT..." ARGUMENT...: SUBJECT, POINT and its FILE in an argument vary with the subject.
row() {
  local subject
  [[ $1 =~ ${ROWS:-.} ]] || return 0
  printf '| %s |' "$1"
  for subject in "${subjects[@]}"; do
    local words=("${@:3}")
    words=("${words[@]/SUBJECT/$subject}")
    words=("${words[@]/POINT/${points[$subject]}}")
    if [[ $2 == all || " $2 " == *" $subject "* ]]; then
      cell "commands/$subject" "${words[@]/FILE/${points[$subject]%:*}}"
    else
      printf ' |'
    fi
  done
  echo
}

time_reports() {
  local format
  for format in text json xml html lcov gcov gcov-json cobertura sonarqube sarif junit markdown; do
    row "report, $format" all report --format=$format -o "../out/SUBJECT/$format"
  done
  row "report, evidence" all report --format=evidence --asil D -o "../out/SUBJECT/page.html"
  row "verify, page" all verify "../out/SUBJECT/page.html"
  row "report, evidence-xml" all report --format=evidence-xml --asil D -o "../out/SUBJECT/full.xml"
  row "verify, XML" all verify "../out/SUBJECT/full.xml"
  row explain all explain FILE
  row "explain --paths" all explain --paths FILE
  row "explain --def-use" all explain --def-use FILE
  row "check --baseline" all check --min mcdc=100 --baseline "../out/SUBJECT/json"
  row "check --diff" all check --min mcdc=100 --diff HEAD
  row "justify --all" all justify . --all --criterion=cdc --category=analysis --reason=Timed \
    --author=Author --approver=Approver
  row "report, once justified" all report
  rm -f commands/*/structcov.justifications
}

time_runs() {
  STRUCTCOV_DIR=../out/empty row run few run --test empty true
  row qualify few qualify -o ../out/validation
  row merge all merge -o "../out/SUBJECT/merged.scov"
  STRUCTCOV_DIR=../out/imported row import "few many" import uart.log
  row crosscheck all crosscheck --gcov "${GCC%gcc}gcov"
  row impact all impact HEAD
  row minimize all minimize
  row locate all locate
  rm -rf "$XDG_CACHE_HOME"
  row "slice, first" all slice --backward POINT
  row "slice, cached" all slice --backward POINT
  row "slice --test" "few many" slice --test 'test 9' \
    --backward "channels.c:$(sed -n '/adders.unit/=' "$(source_of channels)")"
  row integrity "few many" integrity rules.txt
  row "sequence --measure" "few many" sequence --events 25 --measure .
}

# write_chart REGIONS STATES: parallel rings, with an optional shortcut back from each second state.
write_chart() {
  local region state
  echo '<scxml xmlns="http://www.w3.org/2005/07/scxml" xmlns:s="urn:structcov:scenario" s:reset="9">'
  echo '<parallel id="all">'
  for ((region = 0; region < $1; region++)); do
    echo "<state id='r$region'>"
    for ((state = 0; state < $2; state++)); do
      echo "<state id='r${region}s$state'><transition event='next$region'" \
        "target='r${region}s$(((state + 1) % $2))' s:time='$((1 + (region + state * 7) % 5))'/>"
      ((state % 2 == 0)) ||
        echo "<transition event='back$region' target='r${region}s0' s:required='false'/>"
      echo '</state>'
    done
    echo '</state>'
  done
  echo '</parallel></scxml>'
}

time_plans() {
  local format subject
  write_chart 2 3 >commands/out/few/chart.scxml
  write_chart 3 21 >commands/out/many/chart.scxml
  seq -f e%g 5 | sed '1i event' >commands/out/few/events.csv
  seq -f e%g 250 | sed '1i event' >commands/out/many/events.csv
  row sequence "few many" sequence --file ../out/SUBJECT/events.csv
  for format in table csv cunit dot json; do
    row "scenario, $format" "few many" scenario ../out/SUBJECT/chart.scxml --format=$format \
      -o "../out/SUBJECT/plan.$format"
  done
  row "scenario, svg" few scenario ../out/few/chart.scxml --format=svg
  for subject in few many; do
    [[ ! -e commands/out/$subject/plan.json ]] ||
      jq -r '.scenarios[] | [.steps[].event] | @csv' "commands/out/$subject/plan.json" \
        >"commands/out/$subject/tests.csv"
  done
  row "scenario --replay" "few many" scenario ../out/SUBJECT/{chart.scxml,tests.csv} --replay
}

bench_commands() {
  local subject
  prepare_tools default arm-mcdc
  fetch_sqlite
  local inputs
  inputs=$(inputs_of default "$(source_of module)" "$(source_of channels)" "$(source_of queries)")
  once commands/few "$inputs" record_channels 2 10
  once commands/many "$inputs" record_channels 500 2000
  once commands/sqlite "$inputs" record_sqlite
  for subject in "${subjects[@]}"; do
    mkdir -p "commands/out/$subject"
  done
  printf '\n| Command | 2 units, 10 tests | 500 units, 2,000 tests | SQLite, 200 tests |\n|---|---|---|---|\n'
  time_reports
  time_runs
  time_plans
}
