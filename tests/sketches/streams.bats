#!/usr/bin/env bats
# Sources that hold many sketches, with and without keys.

load ../support/helpers
load ../support/sketches

A=HYLLsAAAB
B=HYLLsAABC
BOTH=HYLLsAAABAABC
T=$'\t'

# merged TEXT [OPTION...]: in the ascii format. The text's escapes are printf's.
merged() {
    printf %b "$1" | pfcli merge --format=ascii "${@:2}"
}

# repeated COUNT CHARACTER
repeated() {
    head -c "$1" /dev/zero | tr '\0' "$2"
}

@test "sketches may be one a line, concatenated, or among blank lines" {
    local stream
    for stream in "$A\n$B\n" "$A$B" "$A\r\n$B\r\n" "\n\r\n$A\n\n\n$B" "HYLLs${A}HYLLs\n$B$A\n"; do
        same "$(merged "$stream")" $BOTH
    done
}

@test "a long stream of both encodings loses nothing, from a file or a pipe, in any layout" {
    # Each sketch has a register of its own, and the sparse ones have up to 700 besides.
    awk 'BEGIN { for (i = 0; i < 700; i++) print i, 1 }' | encode ascii-sparse >filler
    seq -f $'%.0f\t9' 1000 3999 | encode ascii-sparse >own
    awk -v filler="$(<filler)" -v own="$(<own)" 'BEGIN {
        for (zeros = "0"; length(zeros) < 16384;)
            zeros = zeros zeros
        for (i = 0; i < 3000; i++)
            if (i % 11)
                print substr(filler, 1, 5 + i * 37 % 701 * 4) substr(own, 6 + i * 4, 4)
            else
                print "HYLLd" substr(zeros, 1, 1000 + i) 9 substr(zeros, 1002 + i)
    }' >lines
    tr -d '\n' <lines >joined
    sed 's/$/\r/' lines >crlf
    sed "s/^/key$T/" lines >keyed
    { seq -f $'%.0f\t1' 0 699 && seq -f $'%.0f\t9' 1000 3999; } >expected
    local layout
    for layout in lines joined crlf keyed; do
        registers -j 1 $layout | diff expected -
        registers -j 7 $layout | diff expected -
        dd if=$layout bs=4093 status=none | registers | diff expected -
        pfcli merge -j 2 $layout | registers | diff expected -
    done
}

@test "once every register is in use, sparse sketches still raise them and are still validated" {
    { seq -f '%.0f 3' 0 16383 | encode ascii-dense && echo && yes $A | head -n 1000; } >full
    same "$(registers full - <<<HYLLsAAHE | grep -v 3$)" "7${T}4"
    fails 1 'index 0 is repeated' pfcli count full - <<<HYLLsAAABAAAB
}

@test "a flaw deep in a stream is reported at its offset, and nothing is saved" {
    { yes $A | head -n 500000 && echo HYLLsAAAA && yes $A | head -n 500000 && echo late; } >stream
    fails 1 'stream: invalid sketch at byte 5000008: rank 0' pfcli merge -j 2 -o out.hyll stream
    fails 1 'stream: invalid sketch at byte 5000008: rank 0' pfcli count -j 5 stream
    [[ ! -e out.hyll ]]
}

@test "keys late in a long stream are kept apart, or refused, as they are in a short one" {
    { yes HYLLs | head -n 500000 && echo "late$T$A"; } >stream
    same "$(pfcli merge --format=ascii -j 2 stream)" "late$T$A"
    same "$(pfcli count stream)" 1
    yes $B | head -n 500000 >unkeyed
    fails 1 'stream: *key columns changes from 0 to 1' pfcli merge -j 2 unkeyed stream
    fails 1 'unkeyed: *key columns changes from 1 to 0' pfcli merge -j 2 stream unkeyed
    fails 1 'unkeyed: a sketch has 0 key columns' pfcli merge -j 2 -o '{}' unkeyed
}

@test "a union of many files loses none, and reports the first that is wrong" {
    seq -f '%.0f 1' 1000 1300 | encode ascii-sparse >all
    tail -c +6 all | fold -w 4 | sed 's/^/HYLLs/' | split -l 1 -d -a 3 - part.
    pfcli merge --format=ascii -j 4 -o out part.*
    cmp all out
    pfcli merge -j 4 --ignore-missing --replace -o out gone.{1..400} part.300
    same "$(registers out)" "1300${T}1"
    pfcli merge -o out part.{000..298} - <part.299
    cmp all out

    echo damaged >part.290
    fails 1 'part.290: not a sketch' pfcli count -j 4 part.*
    echo damaged >part.140
    fails 1 'part.140: not a sketch' pfcli count -j 4 part.*
}

@test "stdout gets a line a key, in byte order, with equal keys united" {
    same "$(merged "b\t$A\né\t$A\nB\t$B\na b\t$A\nb\t$B\r\n")" \
        "$(printf '%s\t%s\n' B $B 'a b' $A b $BOTH é $A)"
    same "$(merged "x\t2\t$A\nx\t1\t$A\nx\t2\t$B\n")" "x${T}1$T$A"$'\n'"x${T}2$T$BOTH"
}

@test "--flatten gives the union, whatever the keys" {
    local stream="a\t$A\nHYLLs\nx\ty\t$B\n"
    fails 1 'key columns changes from 1 to 2*--flatten' merged "$stream" -o all.hyll
    merged "$stream" --flatten -o all.hyll
    holds all.hyll $BOTH
    same "$(merged "$stream" --flatten)" $BOTH
}

@test "keys are equal if their bytes are, however they were escaped" {
    printf '%s\t%s\n' 'a\x41\x09' $A 'aA\t' $B $'\xff\e' $A '\xFF\x1B' $B '' $A - $B >stream
    same "$(pfcli merge --format=ascii stream)" "$(printf "%s\t$BOTH\n" - '\xff\x1b' 'aA\t')"
    fails 1 'byte 2: a backslash in the key starts no escape' merged "a\tC:\\\\dir\t$A\n"
}

@test "a key that looks like a sketch is written so that it does not" {
    local key
    for key in HYLLs $B "HYLLd$(repeated 16384 9)"; do
        echo "x $key" | pfcli add -f 1 --by 2 - >stream
        same "$(cut -f 1 stream)" "\\x48${key:1}"
        pfcli merge stream | cmp stream -
        same "$(pfcli count --each stream)" "$key${T}1"
    done
    same "$(merged "HYLL\t$A\n")" "HYLL$T$A"
}

@test "a sketch file that cat joins to a stream with keys is not lost in the first key" {
    local sketch dense
    dense=HYLLd$(repeated 16384 9)
    # The last makes a line as long as a dense sketch.
    for sketch in $B "$dense" "${dense:0:16378}"; do
        printf '%sk\t%s\n' "$sketch" $A >joined
        fails 1 'byte 0: a sketch runs into a key' pfcli count joined
        fails 1 'byte 0: a sketch runs into a key' pfcli merge < <(cat joined)
    done
}

@test "a line with a key must end in LF and hold one sketch" {
    fails 1 'byte 11: cut short: a line with a key must end in LF' merged "a\t$A"
    fails 1 'byte 11: extra bytes' merged "a\t$A$B\n"
    fails 1 'no HYLL header at byte 2' merged 'a\t\n'
}

@test "a mapper with no input is ignored, and any other change of columns is an error" {
    same "$(merged "HYLLs\na\t$A\nHYLLs\n")" "a$T$A"
    same "$(merged 'HYLLs\nHYLLs\n')" HYLLs
    fails 1 'key columns changes from 1 to 0' merged "a\t$A\n$B\n"
    fails 1 'key columns changes from 0 to 1' merged "$B\na\t$A\n"
    fails 1 'key columns changes from 1 to 2' merged "a\t$A\na\tb\tHYLLs\n"
}

@test "keys cannot have the redis format" {
    fails 1 'a stream with keys' merged "a\t$A\n" --format redis
}

@test "a key may have 1 MiB, and no more" {
    { repeated 1048576 k && echo "$T$A"; } >longest
    pfcli merge --format=ascii longest | cmp longest -
    { printf k && cat longest; } >too-long
    fails 1 'the key is over 1048576 bytes' pfcli merge too-long
    # Escapes make this one grow on its way through.
    { repeated 300000 '\1' && echo "$T$A"; } >growing
    fails 1 'a key in a stream may have 1048576 bytes' pfcli merge growing
    cp growing before
    fails 1 'over 1048576 bytes once it is escaped' pfcli merge --by 1 -o growing longest
    cmp before growing
}

@test "--max-memory bounds the keys of a merge" {
    numbered_keys 50000 $A >stream
    fails 1 '--max-memory' pfcli merge --max-memory 100K stream
}
