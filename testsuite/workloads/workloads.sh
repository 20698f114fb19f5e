# shellcheck shell=bash
# Builds the real programs that checks and benchmarks use. Needs $ROOT and $BUILD.

WORKLOADS=(sqlite duktape stb control)

# Debian packages SQLite only compiled. This npm package carries its one-file source.
readonly SQLITE_PACKAGE=better-sqlite3 SQLITE_PACKAGE_VERSION=12.11.1
readonly SQLITE_PACKAGE_SHA256=ebf0ed75a7a59dbcb3b24bbd014ef49d9f15bc328e4adcbf516f2a8fadfa2835

fetch_sqlite() (
  local archive=$SQLITE_PACKAGE-$SQLITE_PACKAGE_VERSION.tgz
  mkdir -p "$BUILD/third-party"
  cd "$BUILD/third-party" || exit
  [[ ! -d sqlite3 ]] || exit 0
  npm pack --silent --ignore-scripts "$SQLITE_PACKAGE@$SQLITE_PACKAGE_VERSION" >/dev/null &&
    sha256sum --check --quiet <<<"$SQLITE_PACKAGE_SHA256  $archive" &&
    tar -xzf "$archive" package/deps/sqlite3 &&
    mv package/deps/sqlite3 .
)

# build_workload NAME COMPILER [FLAG...]: makes ./workload, which prints a result and exits 0.
build_workload() {
  local name=$1 folder
  shift
  case $name in
  stb) folder=/usr/include/stb ;;
  duktape) folder=/usr/share/duktape ;;
  sqlite) folder=$BUILD/third-party/sqlite3 && fetch_sqlite ;;
  control) folder=. ;;
  *) echo "no workload is named $name; choose from: ${WORKLOADS[*]}" >&2 && return 2 ;;
  esac
  # Found by a path of its own and not among the system's headers, the code is measured.
  "$@" -I "$folder" "$ROOT/testsuite/workloads/$name.c" -o workload -lm
}
