#!/usr/bin/env bats
# The C programs in tests/unit.

load helpers

@test "every unit test passes" {
    local source failed=()
    for source in "$SOURCE"/tests/unit/*-test.c; do
        "$(basename "$source" .c)" || failed+=("${source##*/}")
    done
    same "${failed[*]}" ''
}
