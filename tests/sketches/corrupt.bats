#!/usr/bin/env bats
# Each way for a sketch to be wrong.

load ../support/helpers
load ../support/sketches

SPARSE_HEADER='HYLL\1\0\0\0\0\0\0\0\0\0\0\0'

# refused GLOB: the bytes on standard input are refused as a source and as DEST, for that cause.
refused() {
    cat >bad.hyll
    cp bad.hyll bad.before
    printf HYLLsAAAB >good.hyll
    fails 1 "pfcli: bad.hyll: *$1" pfcli count good.hyll bad.hyll
    fails 1 "pfcli: bad.hyll: *$1" pfcli merge -o good.hyll - bad.hyll <<<HYLLsAABB
    fails 1 "pfcli: bad.hyll: *$1*; it is left as it is" pfcli add bad.hyll <<<element
    fails 1 "pfcli: bad.hyll: *$1" pfcli merge --replace -o bad.hyll good.hyll
    holds good.hyll HYLLsAAAB
    cmp bad.before bad.hyll
}

# bytes FORMAT: as printf spells them.
bytes() {
    # shellcheck disable=SC2059
    printf "$1"
}

empty() {
    encode "$1" </dev/null
}

@test "a file with no header is refused" {
    echo 203.0.113.7 | refused 'not a sketch: no HYLL header at byte 0'
    bytes HYL | refused 'not a sketch'
    bytes 'some\tcolumns\n' | refused 'not a sketch'
}

@test "a header that is cut short is refused" {
    bytes HYLL | refused 'byte 4: cut short inside the header'
    empty redis-dense | head -c 15 | refused 'byte 15: cut short inside the header'
}

@test "an unknown encoding is refused" {
    bytes HYLLz | refused "byte 4: unknown encoding 'z'"
    bytes 'HYLL\2' | refused "byte 4: unknown encoding '?x02'"
}

@test "an ascii sparse sketch is refused for indexes out of order, repeated or too high" {
    bytes HYLLsAACBAABB | refused 'byte 9: index 1 is out of order'
    bytes HYLLsAACBAACC | refused 'byte 9: index 2 is repeated'
    bytes HYLLsEAAB | refused 'byte 5: index 16384 is over 16383'
}

@test "an ascii sparse sketch is refused for a rank of 0 or over 51" {
    bytes HYLLsAABA | refused 'byte 8: rank 0 in a sparse sketch'
    bytes HYLLsAAB0 | refused 'byte 8: rank 52 is over 51'
}

@test "an ascii sparse sketch is refused for a cut register or a stray byte" {
    bytes HYLLsAAABAA | refused 'byte 11: cut short inside a register'
    bytes 'HYLLsAAABAAB\n' | refused 'byte 12: cut short inside a register'
    bytes HYLLsAA+B | refused "byte 7: '+' is not a base64url digit"
    bytes 'HYLLsAAAB\r' | refused "byte 9: '?r' is not a base64url digit"
}

@test "an ascii sparse sketch is refused for a register after all 16,384" {
    { seq -f '%.0f 1' 0 16383 && echo 16383 1; } | encode ascii-sparse |
        refused 'byte 65541: index 16383 is repeated'
}

@test "an ascii dense sketch is refused for a wrong length" {
    empty ascii-dense | head -c -1 | refused 'byte 16388: cut short after 16383 of 16384'
    { empty ascii-dense | head -c 105 && empty ascii-dense; } |
        refused 'byte 105: cut short after 100 of 16384'
    { empty ascii-dense | head -c -1 && echo; } | refused 'byte 16388: cut short'
    { empty ascii-dense && bytes 0; } | refused 'byte 16389: extra bytes'
}

@test "an ascii dense sketch is refused for a byte that is no rank" {
    echo 16383 52 | encode ascii-dense | refused 'byte 16388: rank 52 is over 51'
    echo 7 -1 | encode ascii-dense | refused "byte 12: '/' is not a rank"
}

@test "a redis sketch is refused for a reserved byte that is set" {
    bytes 'HYLL\1\0\1\0\0\0\0\0\0\0\0\0\x7f\xff' | refused 'byte 6: a reserved byte'
}

@test "a redis sparse sketch is refused for runs that miss the last register" {
    bytes "$SPARSE_HEADER" | refused 'byte 16: cut short after 0 of 16384'
    bytes "$SPARSE_HEADER\x7f\xfe" | refused 'byte 18: cut short after 16383 of 16384'
    bytes "$SPARSE_HEADER\x80\x7f" | refused 'byte 18: cut short after 1 of 16384'
}

@test "a redis sparse sketch is refused for runs that pass the last register" {
    bytes "$SPARSE_HEADER\x7f\xfe\x81" | refused 'byte 18: a run passes the last'
    bytes "$SPARSE_HEADER\x7f\xfe\x01" | refused 'byte 18: a run passes the last'
    bytes "$SPARSE_HEADER\x80\x7f\xff" | refused 'byte 17: a run passes the last'
    bytes "$SPARSE_HEADER\x7f\xff\x7f\xff\x80" | refused 'byte 18: extra bytes'
}

@test "a redis dense sketch is refused for a wrong length or a rank over 51" {
    empty redis-dense | head -c -1 | refused 'byte 12303: cut short after 16382 of 16384'
    { empty redis-dense && bytes '\n\n'; } | refused 'byte 12304: extra bytes'
    echo 5 52 | encode redis-dense | refused 'byte 19: rank 52 is over 51'
    echo 16383 63 | encode redis-dense | refused 'byte 12303: rank 63 is over 51'
}

@test "a redis sketch next to another is refused" {
    { empty redis-sparse && echo && empty redis-sparse; } | refused 'byte 19: *part of a stream'
    { echo HYLLs && empty redis-sparse; } | refused 'byte 6: *part of a stream'
}

@test "a source that is missing, empty, blank or a folder is refused" {
    : >empty.hyll
    echo >blank.hyll
    fails 1 'missing.hyll: cannot open: No such file' pfcli count missing.hyll
    fails 1 'empty.hyll: empty' pfcli count --ignore-missing empty.hyll
    fails 1 'blank.hyll: empty' pfcli count blank.hyll
    fails 1 '.: cannot read: Is a directory' pfcli count .
}
