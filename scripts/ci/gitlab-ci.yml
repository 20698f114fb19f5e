# Copy to .gitlab-ci.yml, and change the three lines marked "yours".
# The CI/CD variable STRUCTCOV_IMAGE names a container image with git, curl and structcov.
# To get comments, set COVERAGE_TOKEN to a masked project access token with the scope "api".
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH

default:
  image: $STRUCTCOV_IMAGE

stages: [build, test, coverage]

# Built once, so that every shard runs the same probes.
build:
  stage: build
  script:
    - mkdir -p build
    - gcc -O2 -fplugin=structcov ./*.c -o build/tests # yours: the build
  artifacts:
    paths: [build]

test:
  stage: test
  parallel: 3
  script:
    - |
      export STRUCTCOV_DIR="$PWD/runs/${CI_NODE_INDEX:-1}"
      tr -d '\r' <tests.txt >all-tests # yours: the tests' names, one to a line
      awk -v shard="${CI_NODE_INDEX:-1}" -v of="$CI_NODE_TOTAL" \
        'NF && n++ % of + 1 == shard' all-tests >shard-tests
      failed=0
      while IFS= read -r name <&3; do
        structcov run --test "$name" -- build/tests "$name" || failed=1 # yours: one test
      done 3<shard-tests
      test "$failed" = 0
  artifacts:
    when: always
    paths: [runs]

coverage:
  stage: coverage
  when: always
  variables:
    GIT_DEPTH: "0"
  script:
    - |
      base=${CI_MERGE_REQUEST_DIFF_BASE_SHA:-}
      mkdir -p coverage
      structcov merge -o coverage/all.scov runs
      report() { structcov report "$@" build coverage/all.scov; }
      report --format=cobertura -o coverage/cobertura.xml
      report --format=markdown -o coverage/comment.md ${base:+--diff "$base"}
      report
    - |
      if [ -n "$base" ] && [ -n "${COVERAGE_TOKEN:-}" ]; then
        curl --fail --silent --show-error --output /dev/null \
          --header "PRIVATE-TOKEN: $COVERAGE_TOKEN" --data-urlencode body@coverage/comment.md \
          "$CI_API_V4_URL/projects/$CI_MERGE_REQUEST_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID/notes" ||
          echo "The comment was not posted; it is in this job's artifacts."
      fi
    # The targets are in structcov.ini.
    - structcov check ${base:+--diff "$base"} build coverage/all.scov
  artifacts:
    when: always
    expose_as: Structural coverage
    paths: [coverage/]
    reports:
      coverage_report:
        coverage_format: cobertura
        path: coverage/cobertura.xml
