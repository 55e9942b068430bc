#!/usr/bin/env bats
# Exact counts, fine sketches, and folding them into Redis's.

load ../support/helpers
load ../support/reading
load ../support/redis
load ../support/sketches

@test "distinct counts as sort -u does, up to 131,072 elements" {
    local count
    for count in 0 1 2 9 500 4097 100000 131072; do
        { users 1 "$count" && users 1 $((count / 2)); } >input
        same "$(pfcli distinct input)" "$(($(sort -u input | wc -l)))"
    done
}

@test "--exact counts millions, within --max-memory" {
    { seq 2000000 && seq 1000000 3000000; } >input
    same "$(pfcli distinct --exact input)" 3000000
    fails 1 'raise --max-memory' pfcli distinct --exact --max-memory=1000000 input
}

@test "the bytes depend on the set alone" {
    local precision count kernel threads
    for precision in {14..22}; do
        for count in $((1 << (precision - 3))) $(((1 << (precision - 3)) + 1)); do
            users 1 "$count" >input
            pfcli add --precision="$precision" - input >whole
            threads=1
            for kernel in ${KERNELS:=$(kernels)}; do
                PFCLI_KERNEL=$kernel pfcli add -j $((threads++)) --precision="$precision" - input |
                    cmp - whole
            done
            head -n $((count / 2)) input | pfcli add --precision="$precision" - >first
            tail -n +$((count / 3)) input | pfcli add --exact - >second
            pfcli merge first second | cmp - whole
            pfcli merge second first | cmp - whole
            same "$(pfcli inspect whole | awk '$1 == "precision" { print $2 }')" "$precision"
        done
    done
}

@test "sketches of every precision fold into Redis's" {
    local precision count
    redis_start
    for precision in {14..22}; do
        for count in $((1 << (precision - 3))) $(((1 << (precision - 3)) + 1)); do
            users 1 "$count" >input
            pfcli add --precision="$precision" - input >whole
            xargs redis-cli -e -s "$REDIS_SOCKET" PFADD users <input >/dev/null
            pfcli merge --format=ascii whole >folded
            same "$(pfcli count folded)" "$(redis PFCOUNT users)"
            redis PFDEBUG GETREG users | awk '$1 { print NR - 1 "\t" $1 }' |
                diff - <(registers folded)
        done
    done
}

@test "all keys fall back to precision 14 together, with any number of threads" {
    local threads
    seq 600000 | awk '{ print $1 % 20, $1 }' >input
    pfcli distinct --precision=14 --by 1 -f 2 input >coarse
    for threads in 1 2 5; do
        pfcli distinct -j "$threads" --max-memory=2000000 --by 1 -f 2 input 2>warning | cmp - coarse
        grep 'precision 14' warning
    done
    same "$(pfcli distinct --by 1 -f 2 input | cut -f 2 | uniq)" 30000
}
