#!/usr/bin/env bats
# Threads collect elements by key before they add them. No count may depend on that.

load ../support/helpers
load ../support/reading

# Each key's number of distinct elements in `input`, by sort and awk.
count_by_key() {
    LC_ALL=C sort -u input | awk '{ n[$1]++ } END { for (key in n) print key "\t" n[key] }' |
        LC_ALL=C sort
}

# counts_agree OPTION...
counts_agree() {
    local threads
    count_by_key >expected
    for threads in 1 4; do
        pfcli distinct -f 2 --by 1 -j "$threads" "$@" input | cmp - expected
    done
}

@test "2, 190 and 20,000 keys are counted exactly on any number of threads" {
    local keys
    for keys in 2 190 20000; do
        seq 400000 | awk -v keys="$keys" '{ print "k" $1 * 7919 % keys, $1 % 99991 }' >input
        counts_agree
    done
}

@test "a thread that has more elements than its buffer takes loses none" {
    seq 2400000 | awk '{ print "k" $1 * 7919 % 20000, $1 % 99991 }' >input
    counts_agree
}

@test "keys that seldom repeat, and then others that do, are all counted" {
    seq 600000 | awk '{ print ($1 < 250000 ? $1 : "k" $1 % 50), $1 % 70001 }' >input
    counts_agree
}

@test "keys that change as the input goes on are counted under a tight --max-memory" {
    seq 400000 | awk '{ print int($1 / 20000) "-" $1 % 200, $1 % 7 }' >input
    counts_agree --max-memory 2M
}

@test "keys that differ only in their last byte or their length stay apart" {
    awk 'BEGIN {
        for (n = 0; n < 20; n++)
            for (key = "x"; length(key) < 140; key = key "x")
                print key, n "\n" key "y", n % 7
        while (length(key) < 40000)
            key = key key
        print key, 1 "\na", 1 "\n" key, 2
    }' >input
    counts_agree
}

@test "a busy key's sketch loses nothing by the hashes that are dropped on the way" {
    seq 1400000 | awk '{ print ($1 % 16 ? "a" : "b"), $1 }' >input
    awk '$1 == "a" { print $2 }' input | sketch_of >expected
    pfcli add - --format=ascii -j 2 -f 2 --by 1 input | grep $'^a\t' | cut -f 2 | cmp - expected
}

@test "a large exact set has one size on any number of threads" {
    local threads
    { seq 700000 && seq 300000 900000; } >input
    for threads in 1 4; do
        [[ $(pfcli distinct --exact -j "$threads" input) == 900000 ]]
        fails 1 'an exact count needs' pfcli distinct --exact -j "$threads" --max-memory 2M input
    done
}
