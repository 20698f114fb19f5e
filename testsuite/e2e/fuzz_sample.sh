#!/bin/bash
# Each reader takes a few seeded mutants; see testsuite/fuzz.
ROUNDS=40 exec "$(dirname "$0")/../fuzz/run"
