#!/usr/bin/env bats
# The C programs in tests/unit.

load ../support/helpers

@test "the calendar agrees with the C library's on every day" {
    calendar-test
}

@test "each kernel agrees with plain loops, and stays within its buffers" {
    kernel-test
}

@test "the overlap of simulated sets is estimated within its bounds" {
    overlap-test
}

@test "sketches of every precision depend on their hashes alone" {
    precision-test
    PFCLI_KERNEL=scalar precision-test
}

@test "sketches and windows agree with plain arrays of ranks" {
    sketch-test
}

@test "no program in tests/unit lacks a test" {
    local file
    for file in "$SOURCE"/tests/unit/*-test.c; do
        grep -x " *$(basename "$file" .c)" "$SOURCE"/tests/*/*.bats
    done
}
