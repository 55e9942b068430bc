#!/usr/bin/env bats
# The C programs in tests/unit.

load helpers

@test "every unit test passes" {
    local file failed=()
    for file in "$SOURCE"/tests/unit/*-test.c; do
        "$(basename "$file" .c)" || failed+=("${file##*/}")
    done
    same "${failed[*]}" ''
}
