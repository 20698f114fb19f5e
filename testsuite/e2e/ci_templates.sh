#!/bin/bash
# The templates' shell steps, each job in a checkout of its own, with three shards and a merge.
# shellcheck source=testsuite/exporting.sh
. "$(dirname "$0")/../exporting.sh"

require git jq yq

# The templates expect an installed plugin. The hosts' clients are stand-ins that log their calls.
mkdir bin
cat >bin/gcc <<EOF
#!/bin/bash
exec '$(command -v "$TARGET_CC")' "\${@/#-fplugin=structcov/-fplugin=\$PLUGIN}"
EOF
cat >bin/gh <<'EOF'
#!/bin/bash
if [[ $2 == --paginate ]]; then jq "$5" <<<"$COMMENTS"; else echo "$*" >>posted; fi
EOF
cat >bin/curl <<'EOF'
#!/bin/bash
echo "$*" >>posted
EOF
chmod +x bin/*
PATH=$PWD/bin:$PATH

# The change adds `speed > 200`, which no test shows.
enter origin
git init -q
cp "$ROOT"/examples/brake/* .
printf '[minimum brake.c]\nmcdc = 100\n' >structcov.ini
sed -i 's/ || speed > 200//' brake.c
commit_all
base=$(git rev-parse HEAD)
cp "$ROOT/examples/brake/brake.c" .
commit_all
origin=$PWD

# job NAME ARTIFACT...: runs the job's steps in a new checkout, which is left as ../NAME.
job() {
  local step
  enter "$1"
  git clone -q "$origin" .
  (($# == 1)) || cp -r "${@:2}" .
  while IFS= read -rd '' step; do
    bash -eo pipefail -c "$step" </dev/null || return
  done < <("${host}_steps" "${1%-*}")
}

github_steps() {
  yq -j '.jobs.'"$1"'.steps[].run // empty | . + "\u0000"' "$ROOT/scripts/ci/github-actions.yml"
}

gitlab_steps() {
  yq -j ".$1"'.script | join("\n") + "\u0000"' "$ROOT/scripts/ci/gitlab-ci.yml"
}

# pipeline GATE_STATUS BUILD_ARTIFACT
pipeline() {
  local shard
  job build
  for shard in 0 1 2; do
    SHARD=$shard SHARDS=3 CI_NODE_INDEX=$((shard + 1)) CI_NODE_TOTAL=3 job test-$shard "../build/$2"
  done
  assert_status "$1" job coverage "../build/$2" ../test-{0,1,2}/runs
  assert_equal "$(sort tests.txt)" "$(structcov report --format=json build coverage/all.scov |
    jq -r '.runs[] | select(.standing == "counted").test')"
}

assert_gap_is_told() {
  assert_contains "$(<"$1")" 'need  slip > 20: F   speed > 200: T   pedal: T'
  assert_lacks "$(<"$1")" 'in main'
}

export BASE=$base GITHUB_STEP_SUMMARY=summary.md GITHUB_REPOSITORY=team/brake NUMBER=7
host=github
pipeline 1 build.tar
assert_gap_is_told summary.md
assert_equal mcdc "$(jq -r '.runs[0].results[0].ruleId' coverage/gaps.sarif)"
COMMENTS='[{"id": 4, "user": {"login": "someone"}, "body": "## Structural coverage"}]' job publish ../coverage/coverage
assert_equal 'api --silent repos/team/brake/issues/7/comments -F body=@coverage/comment.md' "$(<posted)"
COMMENTS=$(jq -Rs '[{id: 5, user: {login: "github-actions[bot]"}, body: .}]' coverage/comment.md) \
  job publish ../coverage/coverage
assert_contains "$(<posted)" 'PATCH repos/team/brake/issues/comments/5'

export CI_MERGE_REQUEST_DIFF_BASE_SHA=$base COVERAGE_TOKEN=token CI_API_V4_URL=api \
  CI_MERGE_REQUEST_PROJECT_ID=3 CI_MERGE_REQUEST_IID=7
host=gitlab
pipeline 1 build
assert_gap_is_told coverage/comment.md
assert_contains "$(<coverage/cobertura.xml)" 'filename="brake.c"'
assert_contains "$(<posted)" 'body@coverage/comment.md api/projects/3/merge_requests/7/notes'

# With the missing test the gate passes, here on the default branch.
cd "$origin"
echo high-speed >>tests.txt
commit_all
unset BASE CI_MERGE_REQUEST_DIFF_BASE_SHA
pipeline 0 build
assert_no_file posted
host=github
pipeline 0 build.tar

# A failed test fails its shard, whose other tests still run.
cd "$origin"
sed -i '1i no-such-test' tests.txt
commit_all
SHARD=0 SHARDS=3 assert_status 1 job test-0 ../build/build.tar
assert_contains "$(structcov report --format=json build runs)" '"test": "skidding"'
