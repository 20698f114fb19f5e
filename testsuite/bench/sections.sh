# shellcheck shell=bash
# The sections of the benchmark. Each runs in $WORK, prints its tables and adds its verdicts.

programs=${PROGRAMS:-${WORKLOADS[*]}}
host_variants=(gcc gcov mcdc default clang llvm-cov)
host_columns=(gcc gcov/gcc mcdc/gcc default/gcc clang llvm-cov/clang)

# race_program MEASURE PROGRAM ROUNDS VARIANT...: every variant has to print what the first prints.
race_program() {
  local variant runners=()
  for variant in "${@:4}"; do
    runners+=(-- "$variant.out" "$2/$variant/workload")
  done
  race 1 "${runners[@]}" >/dev/null
  record_race "$1" "$2" "$3" "${runners[@]}"
  for variant in "${@:5}"; do
    cmp "$4.out" "$variant.out" >&2 || refuse "$2 prints something else under $variant"
  done
}

# record_builds PREFIX "PROGRAM..." VARIANT...: records PREFIX-compile and PREFIX-code.
record_builds() {
  local program variant processor
  for program in $2; do
    for variant in "${@:3}"; do
      read -r _ _ processor _ <"$program/$variant/compile.time"
      record "$1-compile" "$program" "$variant" "$processor"
      record "$1-code" "$program" "$variant" \
        "$(size -A "$program/$variant/workload.o" | awk '/^\.text/ { n += $2 } END { print n }')"
    done
  done
}

added_share() {
  share "$(mean "$1" "$2/gcc")" "$(mean "$1" "$3/gcc")"
}

race_small_unit() {
  local variant compile runners=()
  mkdir -p small
  for variant in gcc gcov mcdc default; do
    choose_variant "$variant"
    runners+=(-- "$variant.out" "${compile[@]}" -c "$(source_of module)" -o "small/$variant.o")
  done
  record_race small module.c $((ROUNDS * 10)) "${runners[@]}"
}

bench_compile() {
  build "$programs" "${host_variants[@]}"
  record_builds host "$programs" "${host_variants[@]}"
  table host-compile "Compile time, ms" "${host_columns[@]}"
  table host-code "Code, bytes" "${host_columns[@]}"
  race_small_unit
  table small "Compile time of a small unit, ms" "${host_columns[@]:0:4}"
  verdict "mcdc: added compile time / gcov's" "$(added_share host-compile mcdc gcov)" 1
  verdict "mcdc: the same for a small unit" "$(added_share small mcdc gcov)" 1
  verdict "default: compile time / plain" "$(mean host-compile default/gcc)" 2
}

bench_run() {
  local program
  build "$programs" "${host_variants[@]}"
  for program in $programs; do
    race_program run "$program" "$ROUNDS" "${host_variants[@]}"
  done
  table run "Run time, ms" "${host_columns[@]}"
  verdict "mcdc: added run time / the better peer's" \
    "$(share "$(mean run mcdc/gcc)" "$(mean run gcov/gcc)" "$(mean run llvm-cov/clang)")" 0.5
  verdict "default: run time / plain" "$(mean run default/gcc)" 1.75
  verdict "default: the same for the worst program" "$(worst run default/gcc)" 2.5
}

flash_and_ram() {
  arm-none-eabi-size "$1/workload.o" | awk 'NR == 2 { print $1 + $2, $2 + $3 }'
}

# SQLite needs an operating system.
bench_firmware() {
  local chosen=${PROGRAMS:-duktape stb control} program variant plain_flash plain_ram flash ram
  build "$chosen" arm arm-gcov arm-mcdc
  for program in $chosen; do
    read -r plain_flash plain_ram < <(flash_and_ram "$program/arm")
    record flash "$program" plain "$plain_flash"
    for variant in gcov mcdc; do
      read -r flash ram < <(flash_and_ram "$program/arm-$variant")
      record flash "$program" "$variant" $((flash - plain_flash))
      record ram "$program" "$variant" $((ram - plain_ram))
    done
  done
  table flash "Cortex-M3: plain and added flash, bytes" plain gcov mcdc mcdc/gcov
  table ram "Cortex-M3: added RAM, bytes" gcov mcdc mcdc/gcov
  verdict "mcdc on Cortex-M3: added flash / gcov's" "$(mean flash mcdc/gcov)" 0.5
  verdict "mcdc on Cortex-M3: added RAM / gcov's" "$(mean ram mcdc/gcov)" 0.25
}

bench_threads() {
  build threads gcc gcov mcdc
  race_program threads threads "$ROUNDS" gcc gcov mcdc
  table threads "Two threads in one function, ms" gcc gcov/gcc mcdc/gcc
  verdict "mcdc, two threads: added time / gcov's" "$(added_share threads mcdc gcov)" 0.5
}

bench_start() {
  build empty gcc gcov default
  race_program start empty $((ROUNDS * 400)) gcc gcov default
  table start "Start and exit, ms" gcc gcov default default/gcov
  verdict "Start and exit / gcov's" "$(mean start default/gcov)" 1
}

# llvm-cov is given its profile already merged.
race_reports() {
  local ours=$1/mcdc theirs=$1/llvm-cov llvm=${CLANG%/*}
  local subject=("$theirs/workload" -instr-profile="$theirs/run.profdata" --show-mcdc-summary)
  race 1 -- mcdc.out "$ours/workload" -- llvm-cov.out "$theirs/workload" >/dev/null
  "$llvm/llvm-profdata" merge "$theirs/run.profraw" -o "$theirs/run.profdata"
  record_race summary "$1" $((ROUNDS * 3)) -- structcov.out structcov report "$ours" \
    -- llvm-cov.out "$llvm/llvm-cov" report "${subject[@]}"
  rm -rf html
  mkdir html
  record_race html "$1" "$ROUNDS" \
    -- structcov.out structcov report --format=html -o html/structcov "$ours" \
    -- llvm-cov.out "$llvm/llvm-cov" show "${subject[@]}" --show-mcdc --show-branches=count \
    --format=html -o html/llvm-cov
}

bench_report() {
  local program report ratio=structcov/llvm-cov
  build "$programs" mcdc llvm-cov
  for program in $programs; do
    race_reports "$program"
  done
  for report in summary html; do
    table "$report" "Report, $report: ms" llvm-cov structcov "$ratio"
    table "$report-memory" "Report, $report: MB" llvm-cov structcov "$ratio"
    verdict "Report, $report: time / llvm-cov's" "$(mean "$report" "$ratio")" 0.5
    verdict "Report, $report: memory / llvm-cov's" "$(mean "$report-memory" "$ratio")" 1
  done
}

# Records $1 named tests of SQLite, a tenth in each of the folders 0 to 9.
record_queries() {
  local tenth
  "$GCC" -O2 -I"$BUILD/third-party/sqlite3" "$(source_of queries)" -Wl,--wrap=main \
    "$WORK/sqlite/default/workload.o" -o queries -lm
  for tenth in {0..9}; do
    seq "$tenth" 10 $(($1 - 1)) |
      STRUCTCOV_DIR=$tenth xargs -P "$JOBS" -I{} structcov run --test "query {}" -- ./queries {}
  done
}

# Builds and runs $1 small units, a tenth in each of the folders 0 to 9.
build_tenth() (
  local compile unit
  choose_variant default
  mkdir "$2"
  cd "$2" || exit
  for ((unit = 0; unit < $1 / 10; unit++)); do
    sed "s/channel_/channel${unit}_/g" "$(source_of module)" >"module$unit.c"
  done
  "${compile[@]}" -O0 -c module*.c "$(source_of empty)"
  "$GCC" ./*.o -o modules
  ./modules
)

build_modules() {
  local tenth
  for tenth in {0..9}; do
    in_background build_tenth "$1" "$tenth"
  done
  await_all
}

bench_scale() {
  local runs=${RUNS:-10000} units=${UNITS:-500} report=(structcov report --format=json)
  build sqlite default
  once runs "$runs $(inputs_of default "$(source_of queries)" "$(source_of sqlite)")" \
    record_queries "$runs"
  once units "$units $(inputs_of default "$(source_of module)")" build_modules "$units"
  local sidecar=sqlite/default/workload.scov.xml
  record_race runs "$runs-runs" 3 -- tenth.out "${report[@]}" "$sidecar" runs/0 \
    -- all.out "${report[@]}" "$sidecar" runs/[0-9]
  [[ $(jq '[.runs[] | select(.standing == "counted")] | length' all.out) == "$runs" ]] ||
    refuse "the report does not count all $runs runs"
  record_race units "$units-units" $((ROUNDS * 3)) -- tenth.out "${report[@]}" units/0 \
    -- all.out "${report[@]}" units
  table runs "Report on named runs of SQLite, ms" tenth all all/tenth
  table runs-memory "Report on named runs of SQLite, MB" tenth all all/tenth
  table units "Report on small units, ms" tenth all all/tenth
  verdict "Report on $runs runs: ms" "$(mean runs all)" 10000
  verdict "Report on $runs runs: MB" "$(mean runs-memory all)" 1000
  verdict "Ten times the runs: time" "$(mean runs all/tenth)" 10
  verdict "Ten times the units: time" "$(mean units all/tenth)" 10
}

# -fpath-coverage takes many minutes to compile Duktape or SQLite.
bench_paths() {
  local chosen=${PROGRAMS:-stb control} variants=(gcc gcov-paths prime-path) program row
  build "$chosen" "${variants[@]}"
  record_builds paths "$chosen" "${variants[@]}"
  for program in $chosen; do
    race_program paths-run "$program" "$ROUNDS" "${variants[@]}"
  done
  for row in "compile time, ms" "run time, ms" "code size, bytes"; do
    table "paths-${row%% *}" "Prime paths: $row" gcc gcov-paths/gcc prime-path/gcc
    verdict "prime-path: added ${row%,*} / -fpath-coverage's" \
      "$(added_share "paths-${row%% *}" prime-path gcov-paths)" 0.5
  done
}
