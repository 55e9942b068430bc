#!/usr/bin/env bats
# Sketches to and from a real Redis.

load ../support/helpers
load ../support/redis
load ../support/sketches

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    redis_start
}

# elements SEED COUNT: words of 1 to 40 letters and digits.
elements() {
    awk -v state="$1" -v count="$2" 'BEGIN {
        while (count--) {
            state = state * 48271 % 2147483647
            print substr(state "w" count "abcdefghijklmnopqrstuvwxyz0123456789", 1, 1 + state % 40)
        }
    }'
}

# pfadd KEY: adds the lines on standard input.
pfadd() {
    xargs redis-cli -e -s "$REDIS_SOCKET" PFADD "$1" >/dev/null
}

# agrees KEY SKETCH: in count and in every register. Leaves the key dense.
agrees() {
    same "$(pfcli count "$2")" "$(redis PFCOUNT "$1")"
    redis PFDEBUG GETREG "$1" | awk '$1 { print NR - 1 "\t" $1 }' | diff - <(registers "$2")
}

# upload KEY SKETCH ENCODING
upload() {
    same "$(pfcli merge --format redis "$2" | redis -x SET "$1")" OK
    same "$(redis PFDEBUG ENCODING "$1")" "$3"
}

@test "the same elements give the same registers and count" {
    local count
    for count in 1 40 800 3000 20000 200000; do
        elements "$count" "$count" >input
        pfadd "k$count" <input
        pfcli add "$count.hyll" input
        agrees "k$count" "$count.hyll"
    done
}

@test "what GET prints is read, sparse or dense" {
    local count encoding
    while read -r count encoding; do
        elements 1 "$count" | pfadd "k$count"
        same "$(redis PFDEBUG ENCODING "k$count")" "$encoding"
        redis GET "k$count" >got
        agrees "k$count" got
    done <<<$'0 sparse\n900 sparse\n9000 dense'
}

@test "a dense value is written byte for byte as Redis keeps it" {
    users 0 9999 | pfadd key
    redis PFCOUNT key
    users 0 9999 | pfcli add --format redis - | cmp - <(redis GET key | head -c -1)
}

@test "SET, PFCOUNT, PFADD and PFMERGE accept our sketches, sparse or dense" {
    local count encoding
    elements 7 100 | pfadd other
    while read -r count encoding; do
        elements 5 "$count" | pfcli add "$count.hyll"
        upload counted "$count.hyll" "$encoding"
        agrees counted "$count.hyll"

        upload grown "$count.hyll" "$encoding"
        elements 6 100 | pfadd grown
        elements 6 100 | pfcli add - | pfcli merge - "$count.hyll" >expected
        agrees grown expected

        upload source "$count.hyll" "$encoding"
        same "$(redis PFMERGE "merged$count" source other)" OK
        elements 7 100 | pfcli add - | pfcli merge - "$count.hyll" >expected
        agrees "merged$count" expected
    done <<<$'0 sparse\n900 sparse\n9000 dense'
}

@test "Redis computes our estimate from any ranks, however unlikely" {
    local highest
    for highest in 1 2 13 32 40 51; do
        random_registers "$highest" 16384 "$highest" | encode redis-dense >sketch
        redis -x SET key <sketch
        agrees key sketch
    done
}

@test "a DUMP payload is refused with the advice to use GET" {
    local count compression
    for count in 1 900 9000; do
        elements 1 "$count" | pfadd key
        for compression in yes no; do
            redis CONFIG SET rdbcompression "$compression"
            redis DUMP key >dump
            fails 1 'dump: not a sketch but a Redis DUMP payload; *GET' pfcli count dump
        done
    done
}

@test "GET of a missing key is an error, not an empty sketch" {
    redis GET missing >got
    fails 1 'got: empty' pfcli count got
}
