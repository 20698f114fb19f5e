# shellcheck shell=bash
# Builds each program under each tool, in $WORK/PROGRAM/VARIANT, and keeps it while nothing changes.

GCC=gcc
CLANG=$("$ROOT/scripts/clang22" path)
ARM_GCC="arm-none-eabi-gcc"
GCC_PLUGIN=$WORK/plugin-gcc/structcov.so
ARM_PLUGIN=$WORK/plugin-arm/structcov.so

# Sets `compile` to the command of a variant.
choose_variant() {
  local gcov=(--coverage -fcondition-coverage) criteria=-fplugin-arg-structcov-criteria
  local arm=("$ARM_GCC" -mcpu=cortex-m3 -Os -DNDEBUG)
  case $1 in
  gcc) compile=("$GCC" -O2) ;;
  gcov) compile=("$GCC" -O2 "${gcov[@]}") ;;
  gcov-paths) compile=("$GCC" -O2 "${gcov[@]}" -fpath-coverage -Wno-coverage-too-many-paths) ;;
  mcdc | default | prime-path) compile=("$GCC" -O2 -fplugin="$GCC_PLUGIN" "$criteria=$1") ;;
  clang) compile=("$CLANG" -O2 -w) ;;
  llvm-cov)
    compile=("$CLANG" -O2 -w -fprofile-instr-generate="$PWD/run.profraw" -fcoverage-mapping
      -fcoverage-mcdc)
    ;;
  arm) compile=("${arm[@]}") ;;
  arm-gcov) compile=("${arm[@]}" --coverage) ;;
  arm-mcdc) compile=("${arm[@]}" -fplugin="$ARM_PLUGIN" "$criteria=mcdc") ;;
  esac
}

make_plugin() {
  make -s -j "$JOBS" -C "$ROOT" BUILD="${2%/*}" TARGET_CC="$1" "$2" >&2
}

# Installs or builds what the variants need.
prepare_tools() {
  local variant
  for variant; do
    case $variant in
    clang | llvm-cov) "$ROOT/scripts/clang22" install >&2 ;;
    arm*) "$ROOT/scripts/packages" check firmware ;;
    esac
    case $variant in
    mcdc | default | prime-path) make_plugin "$GCC" "$GCC_PLUGIN" ;;
    arm-mcdc) make_plugin "$ARM_GCC" "$ARM_PLUGIN" ;;
    esac
  done
}

# once FOLDER INPUTS COMMAND...: runs the command in an empty FOLDER, unless it has already
# succeeded there with the same INPUTS.
once() (
  local folder=$WORK/$1 inputs=$2
  [[ ! -e $folder/inputs || $(<"$folder/inputs") != "$inputs" ]] || exit 0
  echo "building $1" >&2
  rm -rf "$folder"
  mkdir -p "$folder"
  cd "$folder" || exit
  "${@:3}"
  echo "$inputs" >inputs
)

# inputs_of VARIANT FILE...: prints what a build depends on.
inputs_of() {
  local compile word
  choose_variant "$1"
  echo "${compile[*]}"
  "${compile[0]}" --version
  for word in "${compile[@]}" "${@:2}"; do
    [[ $word == "${compile[0]}" || ! -f ${word#-fplugin=} ]] || cksum "${word#-fplugin=}"
  done
}

source_of() {
  local source=$ROOT/testsuite/workloads/$1.c
  [[ -e $source ]] || source=$ROOT/testsuite/bench/$1.c
  [[ -e $source ]] || refuse "no program is named $1; choose from: ${WORKLOADS[*]}"
  echo "$source"
}

# Leaves workload.o, the time that it took and, on the host, the program `workload`.
compile_and_link() {
  local program=$1 variant=$2 compile
  choose_variant "$variant"
  [[ $program != threads ]] || compile+=(-pthread)
  local timed=(race 1 -- compile.out "${compile[@]}" -c)
  if [[ " ${WORKLOADS[*]} " == *" $program "* ]]; then
    build_workload "$program" "${timed[@]}"
  else
    "${timed[@]}" "$(source_of "$program")" -o workload
  fi >compile.time
  mv workload workload.o
  [[ $variant == arm* ]] || "${compile[@]}" workload.o -o workload -lm
}

# in_background COMMAND...: starts it once fewer than $JOBS are running.
running=0
in_background() {
  ((running < JOBS)) || await_one
  "$@" &
  running=$((running + 1))
}

await_one() {
  running=$((running - 1))
  wait -n || { wait && refuse "a build failed"; }
}

await_all() {
  while ((running > 0)); do await_one; done
}

# build "PROGRAM..." VARIANT...
build() {
  local program variant source
  prepare_tools "${@:2}"
  for program in $1; do
    source=$(source_of "$program")
    [[ $program != sqlite ]] || fetch_sqlite
    for variant in "${@:2}"; do
      in_background once "$program/$variant" "$(inputs_of "$variant" "$source")" \
        compile_and_link "$program" "$variant"
    done
  done
  await_all
}
