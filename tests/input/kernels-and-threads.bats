#!/usr/bin/env bats
# The sketch and the messages do not depend on the kernel, the threads, or how the bytes arrive.

load ../support/helpers
load ../support/reading

# every_way EXPECTED OPTION...: reads `input` from a file, a pipe and gzip.
every_way() {
    local threads
    [[ -e input.gz ]] || gzip -1 <input >input.gz
    for threads in 1 2 5; do
        gives "$@" -j "$threads" input
        # Writes of an odd size end the reads at other places than a file's chunks.
        dd if=input bs=9973 status=none |
            pfcli add --format=ascii -q - "${@:2}" -j "$threads" | cmp - "$1"
        pfcli add --format=ascii -q - "${@:2}" -j "$threads" input.gz | cmp - "$1"
    done
}

# check_format KIND KEY OPTION...
check_format() {
    local threads name cause
    generate large_input "$1"
    every_way expected "${@:3}"
    every_way expected.by --by "$2" "${@:3}"
    for threads in 1 2 5; do
        for name in input input.gz; do
            cause="$name: line $(<skipped): "
            [[ $(said pfcli distinct -j "$threads" "${@:3}" "$name") == \
                "pfcli: warning: $cause"*'(2 of 9002 records skipped)' ]]
            refuses "$cause" --strict -j "$threads" "${@:3}" "$name"
        done
    done
}

@test "lines of any length give one sketch, however they are read" {
    generate large_input lines
    every_way expected
}

@test "--raw lines give one sketch, however they are read" {
    generate large_input raw
    every_way expected --raw
}

@test "-z records give one sketch, however they are read" {
    generate large_input zero
    every_way expected -z
}

@test "fields between blanks give the same sketches and warnings, however they are read" {
    check_format blanks 2 -f 3
}

@test "fields between delimiters give the same sketches and warnings, however they are read" {
    check_format tabs 2 -d '\t' -f 3
}

@test "access logs give the same sketches and warnings, however they are read" {
    check_format log agent --log
}

@test "CSV with quoted line breaks and stray quotes gives one result, however it is read" {
    check_format csv k --csv -f id
}

@test "JSON Lines give the same sketches and warnings, however they are read" {
    check_format json k --json -f id
}

@test "UTF-16 gives one sketch, however it is read" {
    generate large_input lines
    { printf '\xff\xfe' && iconv -f ASCII -t UTF-16LE input; } >wide
    mv wide input
    every_way expected
}

@test "salted elements give one sketch, however they are read" {
    need_library libsodium
    generate large_input lines
    echo secret >salt
    pfcli add --format=ascii - -j 1 --salt-file salt input >expected
    every_way expected --salt-file salt
}

@test "hashes too low to matter are dropped without changing the sketch" {
    users 0 999999 >input
    # With a key, every hash reaches its register.
    pfcli add --format=ascii - --by 2 input | cut -f 2 >expected
    same "$(pfcli count expected)" 999674
    every_way expected
}

@test "many inputs, plain and compressed, give one sketch in any order" {
    local threads
    generate large_input raw
    split -l 400 input part.
    gzip -1 part.a[acegikm]
    for threads in 1 3 8; do
        gives expected -j "$threads" part.*
        printf '%s\0' part.* | sort -rz |
            pfcli add --format=ascii - -j "$threads" --files0-from - | cmp - expected
    done
}

@test "a pipe that is named twice is not shared between threads" {
    generate large_input raw
    head -c 3000000 /dev/zero >hole
    pfcli add --format=ascii - -j 4 - hole - /dev/stdin < <(cat input) | cmp - expected
}

@test "the warning names the first input with a skipped record, not the first to be finished" {
    local threads
    { seq -f '%.0f x' 400000 && echo short; } | gzip -1 >slow.gz
    { echo short && seq -f '%.0f x' 200000; } >quick
    for threads in 1 2 5; do
        [[ $(said pfcli distinct -j "$threads" -f 2 slow.gz quick) == *'slow.gz: line 400001: '* ]]
    done
}

@test "of two faults in an input, the earlier is reported" {
    local threads
    { seq 300000 && printf 'a\0b\n' && seq 50000 && printf 'c\0d\n' && seq 300000; } >input
    for threads in 1 2 5; do
        refuses "a NUL at byte $(($(seq 300000 | wc -c) + 1)))" -j "$threads" input
    done
}

@test "a fault in CSV has the same line at any thread count" {
    local threads
    { echo a,b && seq -f '%.0f,"x'$'\n''y"' 200000 && echo '1,"x"y' && seq 200000; } >input
    for threads in 1 2 5; do
        refuses 'input: line 400002: text follows a closing quote' -j "$threads" --csv -f a input
    done
}

@test "passing --max-memory stops all threads" {
    seq 600000 >input
    fails 1 '--max-memory' pfcli distinct -j 4 --by 1 --max-memory 2M input
}

@test "threads that wait while another holds a long record lose nothing, and stop at a fault" {
    local number
    for number in 1 2 3 4; do
        users "${number}0000" "${number}0500" && repeat 2500000 "$number" && echo " $number"
    done >input
    sketch_of <input >expected
    every_way expected
    { head -n 502 input | sed 's/^user:/user /' && cat input; } >faulty
    refuses "faulty: line 503: it has no field '2'" --strict -j 5 -f 2 faulty
}

@test "of two bad inputs, the first is reported however late its fault comes" {
    local threads
    { seq 3000000 && printf 'a\0b\n'; } | gzip -1 >late
    printf 'a\0b\n' >early
    for threads in 1 2 8; do
        refuses 'late: binary data' -j "$threads" late early
    done
}

@test "many keys come out in byte order, however long a start they share" {
    local threads
    seq 40000 | awk '{
        start = substr("/a/long/start/that/keys/share/", 1, $1 % 31)
        print start ($1 % 3 ? "" : "é") $1 * 7919 % 40009
    }' >keys
    LC_ALL=C sort -u keys | sed 's/$/\t1/' >expected
    for threads in 1 2 5; do
        pfcli distinct -j "$threads" --by 1 keys | cmp - expected
    done
}

@test "neighbours that share a key give the sketches that scattered records do" {
    seq 60000 | awk '{ print int(log($1) * 2), $1 }' >runs
    pfcli add - -j 3 -f 2 --by 1 runs >together
    rev runs | LC_ALL=C sort | rev | pfcli add - -j 1 -f 2 --by 1 | cmp - together
    grep $'^21\t' together | pfcli merge --format=ascii | cut -f 2 |
        cmp - <(awk '$1 == 21 { print $2 }' runs | sketch_of)
}
