#!/usr/bin/env bats
# Where a key's columns are stored, and which version stored them, changes no answer.

load ../support/helpers

# agrees_with_the_sets TOPIC FIRST-SEED
agrees_with_the_sets() {
    need python3
    local rounds=4
    [[ -z ${PFCLI_LONG_TESTS-} ]] || rounds=80
    PYTHONUTF8=1 python3 -B "$SOURCE/tests/support/random_layouts.py" "$1" "$2" "$rounds"
}

@test "--by, --where, --each and --top give the true sizes in every layout" {
    agrees_with_the_sets groups 4
}

@test "--window, --cumulative and --new give the true sizes in every layout" {
    agrees_with_the_sets series 1000
}

@test "--at gives the true size of each series in every layout" {
    agrees_with_the_sets at 2002
}

@test "merge gives the true sketches and their names from every layout" {
    agrees_with_the_sets merge 3000
}

@test "compare --each --by gives the true overlaps in every layout" {
    agrees_with_the_sets compare 4000
}
