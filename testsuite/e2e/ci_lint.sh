#!/bin/bash
# The CI templates pass actionlint and their hosts' schemas.
# shellcheck source=testsuite/exporting.sh
. "$(dirname "$0")/../exporting.sh"

require actionlint check-jsonschema

actionlint "$ROOT/scripts/ci/github-actions.yml"
check-jsonschema --builtin-schema vendor.gitlab-ci "$ROOT/scripts/ci/gitlab-ci.yml"
