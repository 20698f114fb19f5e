# shellcheck shell=bash
# Makes a small project with a good file for each reader. Source it after lib.sh.

SAMPLES=$ROOT/testsuite/data/fuzz

# make_logging_project: the files of the commands that help to write tests, in the current folder.
make_logging_project() {
  cp "$SAMPLES"/{logging.c,rules.txt,chart.scxml} .
  covcc -I"$ROOT/runtime" -fplugin-arg-structcov-{trace=on,integrity=rules.txt} logging.c -o program
  STRUCTCOV_DIR=. structcov run --test drives -- ./program
  rm program
  covcc -I"$ROOT/runtime" -fplugin-arg-structcov-export="$PWD/export" -S logging.c -o /dev/null
  printf '%s\n' Event,Before,After,Place boot,,,first 'drive,"park, wash",,' park,,drive, wash,,, >events.csv
  printf '%s\n' boot,drive,park,wash boot,drive,wash >tests.csv
}

# make_project: leaves the project in the current folder, and what it does not use in ../spare.
make_project() {
  cp "$SAMPLES/door.c" .
  covcc -O2 -fplugin-arg-structcov-criteria=all -fplugin-arg-structcov-{du-,}path-limit=24 -c door.c
  covcc door.o -o door
  STRUCTCOV_DIR=../spare/opens STRUCTCOV_TEST=opens ./door
  STRUCTCOV_DIR=../spare/closes structcov run --test group/closes -- ./door 1
  cp ../spare/opens/*.scov opens.scov
  structcov merge -o merged.scov ../spare/closes
  mv door door.o ../spare
  cat >structcov.ini <<'END'
# The door controller.
version = 1
asil = D
mcdc-variant = masking
requirements = requirements.csv
junit = junit.xml
tests = test, src/*_check.c
not-built = tools

[minimum]
all-uses = 20.5

[minimum door.c]
mcdc = 10
END
  cat >requirements.csv <<'END'
ID,Description,Tests
SWR-1,The door opens,opens
SWR-2,"It closes, slowly","closes, jams"
END
  cat >junit.xml <<'END'
<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
<testsuite name="group">
<testcase name="opens" classname="door" status="run"/>
<testcase name="closes"><system-out>R &amp; D</system-out></testcase>
<testcase name="jams"><failure message="stuck"/></testcase>
<testcase name="locks"><skipped/></testcase>
</testsuite>
</testsuites>
END
  local why=(--category=defensive --reason='The caller checks it' --author=Developer)
  structcov justify door.c:22 --all --criterion=mcdc "${why[@]}" --approver=Reviewer
  structcov justify crowded --rule=function "${why[@]}"
  structcov justify . --rule=constant-conditions "${why[@]}" --approver=Reviewer
  structcov report --format=json -o baseline.json
  structcov report --format=evidence -o evidence.html
}
