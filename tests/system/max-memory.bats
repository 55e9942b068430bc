#!/usr/bin/env bats
# --max-memory bounds the resident size of the whole process.

load ../support/helpers
load ../support/reading

# bounded MIB ARGUMENT...: has pfcli's status, or 99 if it took over 16 MiB more than that limit.
bounded() {
    local status=0 kib
    /usr/bin/time -f %M -o peak pfcli "${@:2}" --max-memory="$1M" || status=$?
    kib=$(tail -n 1 peak)
    if ((kib > ($1 + 16) * 1024)); then
        echo "pfcli ${*:2} took $kib KiB under $1M" >&2
        return 99
    fi
    return "$status"
}

refused() {
    fails 1 'raise --max-memory' bounded "$@"
}

need_time() {
    [[ -x /usr/bin/time ]] || skip 'time is not installed'
}

@test "columns keeps to the limit and falls back alike with any number of threads" {
    need_time
    local threads
    seq 110000 | awk '{ for (i = 1; i < 24; i++) printf "%s ", $1; print $1 }' >input
    for threads in 1 8 64; do
        bounded 1 columns -j "$threads" input >"rows$threads" 2>warning
        grep 'all are estimates' warning
        cmp rows1 "rows$threads"
    done
    bounded 60 columns -j 8 input >exact
    same "$(cut -f 2 exact | uniq -c | xargs)" '24 110000'
}

@test "columns --by keeps to the limit, and gives the same rows under it" {
    need_time
    local threads
    seq 600000 | awk '{ print $1 % 4000, $1, $1 % 7, $1 % 11, $1 % 13 }' >input
    pfcli columns -q --by 1 --precision=14 input | some >expected
    for threads in 1 8; do
        bounded 20 columns -q --by 1 --precision=14 -j "$threads" input >rows
        cmp rows expected
        refused 1 columns --by 1 --precision=14 -j "$threads" input
    done
}

@test "many threads of columns --by keep to the limit on many keys" {
    need_time
    seq 2000000 | awk '{ print $1 % 20011, $1 % 2, $1 % 3, $1 % 5, $1 % 7 }' >input
    bounded 28 columns -q --by 1 -f 2,3,4,5 -j 8 input >rows
    same "$(awk '{ sum[$2] += $4 } END { print NR, sum[2], sum[3], sum[4], sum[5] }' rows)" \
        '80044 2000000 2000000 2000000 2000000'
}

@test "the report of columns --by gets the memory that its threads had" {
    need_time
    seq 10000 | awk '{ printf "%05000d a\n", $1 % 2000 }' >input
    bounded 26 columns -q --by 1 -f 2 --precision=14 -j 8 input >rows
    same "$(cut -f 2- rows | uniq -c | xargs)" '2000 2 ~1 5'
}

@test "an exact table doubles within the limit, or not at all" {
    need_time
    local threads
    seq 4000000 >input
    for threads in 1 8; do
        same "$(bounded 65 distinct --exact -j "$threads" input)" 4000000
        refused 40 distinct --exact -j "$threads" input
    done
}

@test "the tables of many keys, which all double at once, keep to the limit" {
    need_time
    seq 3000000 | awk '{ print $1 % 50, $1 }' >input
    refused 30 distinct --exact -j 8 --by 1 -f 2 input
    refused 30 distinct --precision=22 -j 8 --by 1 -f 2 input
    bounded 52 distinct --exact -j 8 --by 1 -f 2 input >rows
    same "$(cut -f 2 rows | uniq -c | xargs)" '50 60000'
}

@test "a window over half a million series of one day fits in 100 MiB" {
    need_time
    seq -f '2026-01-01,k%.0f,u' 500000 | pfcli add -d , -f 3 --by 1:day,2 keys.hyll
    bounded 100 count --window 7 -j 2 keys.hyll >rows
    same "$(cut -f 3 rows | uniq -c | xargs)" '500000 1'
}

@test "a save that would pass the limit changes nothing and leaves nothing" {
    need_time
    mkdir dest
    seq 300000 | pfcli add --by 1 dest/keys.hyll
    cp dest/keys.hyll before
    echo new >line
    refused 10 add --by 1 dest/keys.hyll line
    cmp before dest/keys.hyll
    seq 3000000 >input
    refused 40 add --exact dest/exact.hyll input
    same "$(ls -A dest)" keys.hyll
    bounded 80 add --by 1 dest/keys.hyll line
    same "$(($(wc -l <dest/keys.hyll)))" 300001
}

@test "a refusal after some drafts are written removes them, and the lock" {
    need_time
    mkdir dest
    seq 1500000 | awk '{ print "b", $1 }' | pfcli add --exact --by 1 -f 2 'dest/{}.hyll'
    cp dest/b.hyll before
    printf 'a x\nb x\n' >input
    refused 35 add --exact --by 1 -f 2 'dest/{}.hyll' input
    same "$(ls -A dest)" b.hyll
    cmp before dest/b.hyll
}

@test "whatever reads exact sketches keeps to the limit" {
    need_time
    local day command
    for day in 1 2 3 4; do
        seq "${day}000001" "${day}800000" | pfcli add --exact "$day.hyll"
    done
    for command in count 'count --each' 'count --cumulative' 'count --new' 'count --window 2' \
        'compare --each' inspect merge; do
        # shellcheck disable=SC2086
        refused 17 $command ./?.hyll
        # shellcheck disable=SC2086
        bounded 200 $command ./?.hyll >result
    done
    same "$(bounded 80 count --cumulative ./?.hyll | cut -f 2 | xargs)" \
        '800000 1600000 2400000 3200000'
}

@test "a union that fits with one thread fits with many" {
    need_time
    seq 1500000 | awk '{ print $1 % 150, $1 }' | pfcli add --exact --by 1 -f 2 'keys/{}.hyll'
    cat keys/* >stream
    local limit
    for limit in 17 128; do
        same "$(bounded "$limit" count -j 8 keys/*)" 1500000
        same "$(bounded "$limit" count -j 8 stream)" 1500000
    done
}

@test "a long record is outside the limit" {
    { repeat 30000000 x && echo && seq 9; } >input
    same "$(pfcli distinct --max-memory=1M input)" 10
}
