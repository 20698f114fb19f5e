# Copy to .github/workflows/coverage.yml, and change the three lines marked "yours".
# The repository variable STRUCTCOV_IMAGE names a container image with git and structcov.
name: coverage

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    runs-on: ubuntu-latest
    container: ${{ vars.STRUCTCOV_IMAGE }}
    steps:
      - uses: actions/checkout@v4
      - name: Build once, so that every shard runs the same probes
        run: |
          mkdir -p build
          gcc -O2 -fplugin=structcov ./*.c -o build/tests # yours: the build
          tar -cf build.tar build # an artifact alone loses the permission to execute
      - uses: actions/upload-artifact@v4
        with:
          name: build
          path: build.tar

  test:
    needs: build
    runs-on: ubuntu-latest
    container: ${{ vars.STRUCTCOV_IMAGE }}
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1, 2]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: build
      - name: Run this shard's tests
        env:
          SHARD: ${{ strategy.job-index }}
          SHARDS: ${{ strategy.job-total }}
        run: |
          tar -xf build.tar
          export STRUCTCOV_DIR="$PWD/runs/$SHARD"
          tr -d '\r' <tests.txt >all-tests # yours: the tests' names, one to a line
          awk -v shard="$SHARD" -v of="$SHARDS" 'NF && n++ % of == shard' all-tests >shard-tests
          failed=0
          while IFS= read -r name <&3; do
            structcov run --test "$name" -- build/tests "$name" || failed=1 # yours: one test
          done 3<shard-tests
          test "$failed" = 0
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: runs-${{ matrix.shard }}
          path: runs
          overwrite: true

  coverage:
    needs: [build, test]
    if: ${{ !cancelled() && needs.build.result == 'success' }}
    runs-on: ubuntu-latest
    container: ${{ vars.STRUCTCOV_IMAGE }}
    env:
      BASE: ${{ github.event.pull_request.base.sha }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/download-artifact@v4
        with:
          name: build
      - uses: actions/download-artifact@v4
        with:
          pattern: runs-*
          path: runs
          merge-multiple: true
      - name: Merge and report
        run: |
          git config --global --add safe.directory "$PWD" # the container's user does not own it
          tar -xf build.tar
          mkdir -p coverage
          structcov merge -o coverage/all.scov runs
          report() { structcov report "$@" build coverage/all.scov; }
          report --format=lcov -o coverage/lcov.info
          report --format=sarif -o coverage/gaps.sarif ${BASE:+--diff "$BASE"}
          report --format=markdown -o coverage/comment.md ${BASE:+--diff "$BASE"}
          cat coverage/comment.md >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        with:
          name: coverage
          path: coverage
          overwrite: true
      - name: Gate on the targets in structcov.ini
        run: structcov check ${BASE:+--diff "$BASE"} build coverage/all.scov

  # The only job that may write, and it runs none of the project's code. A fork's pull request has
  # no such token, and gets the summary alone.
  publish:
    needs: coverage
    if: >-
      !cancelled() && needs.coverage.result != 'skipped' && !github.event.pull_request.head.repo.fork
    runs-on: ubuntu-latest
    permissions:
      actions: read
      contents: read
      pull-requests: write
      security-events: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: coverage
          path: coverage
      - name: Keep one comment up to date
        if: github.event_name == 'pull_request'
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.number }}
        run: |
          issues="repos/$GITHUB_REPOSITORY/issues"
          earlier=$(gh api --paginate "$issues/$NUMBER/comments" --jq '.[]
            | select(.user.login == "github-actions[bot]")
            | select(.body | startswith("## Structural coverage")).id' | tail -n 1)
          if [[ -n $earlier ]]; then
            gh api --silent -X PATCH "$issues/comments/$earlier" -F body=@coverage/comment.md
          else
            gh api --silent "$issues/$NUMBER/comments" -F body=@coverage/comment.md
          fi
      # Remove this step if the repository has no code scanning.
      - uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: coverage/gaps.sarif
          category: structcov
