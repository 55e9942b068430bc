#!/usr/bin/env bats
# Reading tagged sketches: damage, spellings that no writer makes, and long lines.

load ../support/helpers
load ../support/reading
load ../support/sketches

# rising COUNT: that many hashes.
rising() {
    seq -f 'A%010.0f' "$1" | tr -d '\n'
}

@test "every changed byte and every cut is refused" {
    damage-test
}

@test "a right checksum does not excuse a wrong spelling" {
    same "$(sealed "HYLLh15$(rising 4096)#1|lines|" | pfcli count)" 4096
    local text cause
    while read -r text cause; do
        sealed "$text" >sketch
        fails 1 "sketch: invalid sketch at byte *$cause" pfcli count sketch
    done <<END
HYLLs#3|| unknown version
HYLLs#1|lines| empty sketch lists kinds
HYLLsAAAB#1|lines;1=ip| kinds are malformed
HYLLh14#1|| not from 15 to 22
HYLLh23#1|| not from 15 to 22
HYLLxAAAAAAAAAABAAAAAAAAAAB#1|| out of order
HYLLxQAAAAAAAAAA#1|| malformed
HYLLxAAAA#1|| inside a hash
HYLLh15$(rising 4097)#1|| at most 4096 hashes
HYLLr15$(printf %032768d 0)#1|| every register is zero
HYLLr15$(printf %032767d 0)c#1|| rank 51 is over 50
END
}

@test "a key that looks like a tagged sketch is kept" {
    printf 'HYLLx#1|\tHYLLs#1||0\tu\n' | pfcli add -d '\t' --by 1,2 -f 3 - >stream
    same "$(pfcli count --each stream)" $'HYLLx#1|\tHYLLs#1||0\t1'
}

@test "long lines unite alike from files, pipes and threads" {
    local option part threads
    users 100000 500000 | sketch_of >folded
    for option in --precision={18,22} --exact; do
        for part in 1 2 3; do
            users "${part}00000" "$((part + 2))00000" | pfcli add "$option" -
        done >stream
        users 100000 500000 | pfcli add "$option" - >expected
        pfcli merge --format=ascii expected | cmp - folded
        for threads in 1 2 7; do
            pfcli merge -j $threads stream | cmp - expected
        done
        sed 's/^/key\t/' stream | pfcli merge >keyed
        sealed $'key\t'"$(cut -d '#' -f 1 expected)#2|lines||" | cmp - keyed
    done
}

@test "a long sketch takes additions, and is refused as input" {
    local option
    for option in --precision=20 --exact; do
        users 1 200000 | pfcli add "$option" "long$option"
        users 200001 300000 | pfcli add "long$option"
        users 1 300000 | pfcli add "$option" - | cmp - "long$option"
        fails 1 'a sketch' pfcli distinct "long$option"
        sed 's/^/key\t/' "long$option" | fails 1 'a stream of sketches' pfcli distinct
        cat "long$option" "long$option" >two
        fails 1 'not a single one' pfcli add two /dev/null
    done
}

@test "an endless line is refused" {
    local start
    for start in HYLL{x,h22,r22} 'HYLLx#1|' $'key\tHYLLx'; do
        { printf %s "$start" && tr '\0' A </dev/zero; } | fails 1 'invalid sketch' pfcli count
    done
    { printf HYLLx && rising inf; } | fails 1 --max-memory pfcli count --max-memory=2M
}
