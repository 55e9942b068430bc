#!/usr/bin/env bats
# What all record formats share: field lists, times, --where, skipping, keys and salts.

load ../support/helpers
load ../support/reading

# misused GLOB OPTION...: wrong usage, found before the input is looked for.
misused() {
    fails 2 "$1" pfcli distinct "${@:2}" no-such-file
}

# lines COUNT TEXT
lines() {
    yes "$2" | head -n "$1"
}

@test "each field is trimmed, then they are joined by a tab in the order given" {
    given ' a , b c ,d\n,x,\n'
    finds -d , -f 2,1 -- $'b c\ta' $'x\t'
    finds -d , -f 3,1-2,3 -- $'d\ta\tb c\td' $'\t\tx\t'
    finds -d , -f -2 -- $'a\tb c' $'\tx'
    finds -d , -f 2- -- $'b c\td' $'x\t'
}

@test "a line is split before it is trimmed" {
    given '\ta\tb\n'
    finds -d '\t' -f 2 -- a
    finds -f 2 -- b
    given ' a  b\n'
    finds -d ' ' -f 2,4 -- $'a\tb'
}

@test "the same values make the same element in every format" {
    sketch_of <<<$'192.0.2.1\tcurl' >expected
    given '192.0.2.1 curl\n'
    gives expected -f 1,2 input
    given '192.0.2.1 - - [03/Nov/2026:14:05:09 +0000] "GET / HTTP/1.1" 200 1 "-" " curl"\n'
    gives expected --log -f ip,agent input
    given 'a,b\n" curl ",192.0.2.1\n'
    gives expected --csv -f b,a input
    given '{"a":"\\tcurl","b":"192.0.2.1"}\n'
    gives expected --json -f b,a input
}

# Stored sketches mean what these say. They must never change.
@test "frozen: the elements made by trimming, joining and salting" {
    given '\xef\xbb\xbf user:1\t, b c \r\n'
    same "$(pfcli add --format=ascii - input)" HYLLsDEPB
    same "$(pfcli add --format=ascii - --raw input)" HYLLsBhHB
    same "$(pfcli add --format=ascii - -d , -f 2,1 input)" HYLLsBaRE
    need_library libsodium
    # These were computed with Python's BLAKE2b and OpenSSL's SipHash.
    printf ' open sesame \t\r\n\n' >salt
    finds --salt-file salt -d , -f 1 -- aa7493f90a1a5556
    finds --salt-file salt -d , -f 2,1 -- e68a889fc95f3b7c
}

@test "a salt leaves keys and --where alone" {
    need_library libsodium
    echo secret >salt
    given 'a 1\na 2\nb 1\nc 1\n'
    same "$(table --salt-file salt -f 2 --by 1 --where '1!=c' input)" 'a=2 b=1'
    same "$(pfcli add --format=ascii - --salt-file salt -f 2 --by 1 input | sed -n 's/^b\t//p')" \
        "$(echo 1 | pfcli add --format=ascii - --salt-file salt)"
}

@test "a salt that is empty, missing or endless is an error" {
    need_library libsodium
    printf ' \t\r\n' >salt
    refuses 'salt: the secret is empty' --salt-file salt /dev/null
    refuses 'gone: cannot open' --salt-file gone /dev/null
    refuses '1 MiB at most' --salt-file /dev/zero /dev/null
}

@test "a salt is never ignored, even without libsodium" {
    echo secret >salt
    given a
    if has_library libsodium; then
        [[ $(pfcli add - --salt-file salt input) != "$(pfcli add - input)" ]]
    else
        refuses 'built without libsodium' --salt-file salt input
    fi
}

@test "a bad field list is wrong usage" {
    local list
    for list in 0 3-2 - 1-2-3 x 1.5 9999999999 1:decade; do
        misused "-f: '$list' is not a field number" -f "$list"
    done
    misused 'name is empty' -f ''
    misused 'name is empty' --json -f a,
    misused '1024 fields at most' -f 1-999999999
    misused "--by: give '2-' an end" --by 2-
    misused "no field 'host'; it has*agent*month" --log -f host
    misused 'with --no-header there are no names' --csv --no-header -f id
    misused '64 paths' --json -f "$(seq -s , 65)"
    misused '32 keys deep' --json -f "$(seq -s . 33)"
}

@test "options that do not suit the format are wrong usage" {
    misused '--csv needs -f' --csv --by a
    misused '--json needs -f' --json
    misused '-d needs fields' -d ,
    misused '-d has no meaning' --log -d ,
    misused '-d takes one byte' -f 1 -d ab
    misused '-d takes one byte' -f 1 -d ''
    misused '-d cannot be' -f 1 -d $'\n'
    misused '-d cannot be' --csv -f a -d '"'
    misused 'excludes --raw' --csv -f a --raw
    misused 'FIELD=GLOB' --where 1
    misused 'takes one field' --where 1,2=a
}

@test "a backslash puts punctuation in a name" {
    given '{"a,b":1,"t:day":2,"x=y":3,"dc:title":4}\n'
    finds --json -f 'a\,b,t\:day,dc:title' --where 'x\=y=3' -- $'1\t2\t4'
}

@test "a date needs no time, and a week belongs to its ISO year" {
    given '%s\n' 2027-01-03 2027/1/4 2024-12-30 2024-02-29
    same "$(table --by 1:week input)" '2024-W09=1 2025-W01=1 2026-W53=1 2027-W01=1'
    finds -f 1:month -- 2027-01 2024-12 2024-02
}

@test "a time is not mistaken for the similar one before it" {
    given '%s\n' '2026-11-03 14:05:09' '2026-11-03 14:59:59' '2026-11-03 15:59:59' \
        '2026-11-03 15:59 PM' '2026-11-03 15:59:5?' '2026-11-03 15:59:59' '2026-11-04 15:59:59' \
        1793714399 1793714400 1793714400123 179371440012
    run --separate-stderr pfcli distinct -d , -f 1 --by 1:hour input
    same "$(xargs <<<"$output")" \
        '2026-11-03T13 1 2026-11-03T14 4 2026-11-03T15 1 2026-11-04T15 1'
    # shellcheck disable=SC2154 # set by run
    [[ $stderr == *'line 4: '*'(3 of 11 records skipped)' ]]
}

@test "any other spelling of a time is malformed, and the message shows it" {
    local time
    for time in 03/11/2026 11/03/26 2026-11 2026-13-01 2026-02-29 \
        2026-11/03 2026-11-031 2026-11-03T24:00 \
        2026-11-03T 03/Noo/2026:14:05:09 31/Apr/2026:14:05:09 179371470 17937147091 1793714709x \
        -1793714709 46266.19 yesterday; do
        given '%s\n' "$time"
        refuses "line 1: cannot read the time '$time'" -d , -f 1:day input
    done
}

@test "--where must hold every time it is given, and ignores ASCII case only" {
    given '%s\n' 'a Bot' 'b robot' 'c É' 'd é' 'e'
    finds -f 1 --where '2=*BOT' -- a b
    finds -f 1 --where '2=*bot' --where '1!=a' -- b
    finds -f 1 --where '2=bot|é' -- a d
    finds -f 1 --where '2!=bot|é' -- b c e
    finds -f 1 --where 2= -- e
    finds --where 1=e -- e
}

@test "--where takes buckets, and a backslash before a special character" {
    given '%s\n' 'a 2026-11-03 *' 'b 2026-12-03 a|b' 'c 2026-12-04 x=['
    finds -f 1 --where 2:month=2026-12 -- b c
    finds -f 1 --where '3=\*|a\|b' -- a b
    finds -f 1 --where '3=x=[' -- c
}

@test "--where refuses ==, which would match nothing in silence" {
    misused 'not ==' --log --where status==200
    misused 'not ==' --log --where 'status!==200'
    given '%s\n' 'a =1' 'b 1'
    finds -f 1 --where '2=\=1' -- a
}

@test "a glob with many stars does not take exponential time" {
    repeat 100000 a >input
    same "$(checked timeout 60 pfcli distinct --where "1=$(lines 40 '*a' | tr -d '\n')*b" input)" 0
}

@test "records that --where leaves out are not skipped ones" {
    given 'a\nb\n'
    same "$(pfcli distinct -q --strict -f 2 --where 1=z input 2>&1)" 0
}

@test "one warning counts the skipped records and locates the first" {
    printf 'a,1\n' >good
    given 'b,2\r\n\r\nc\r\nd, \r\ne,3\r\n'
    finds -d , -f 2 -- 2 3
    same "$(said pfcli distinct -d , -f 2 good input input)" \
        "pfcli: warning: input: line 3: it has no field '2' (4 of 9 records skipped)"
    same "$(said pfcli distinct -q -d , -f 2 input)" ''
    refuses "input: line 3: it has no field '2'" --strict -d , -f 2 input
}

@test "skipping every record of the run is an error" {
    printf 'a 1\n' >good
    given 'a\n'
    refuses "no field '2' (1 of 1 records skipped; check -f" -q -f 2 input
    finds -f 2 good -- 1
    given '\n \n'
    finds --strict -f 2 --
}

@test "an input fails if over half of its records, and at least 10, are malformed" {
    lines 100 '{"a":1}' >good
    { lines 9 junk && lines 1 '{"a":1}'; } >input
    finds --json -f a -- 1
    { lines 10 '{"a":1}' && lines 10 junk; } >input
    finds --json -f a -- 1
    { lines 9 '{"a":1}' && lines 10 junk; } >input
    refuses 'input: 10 of 19 records are malformed, first on line 10: *JSON' --json -f a good input
    { lines 1 '{"a":1}' && lines 50 '{"b":1}'; } >input
    finds --json -f a -- 1
}

@test "keys are in byte order, and an empty or absent column is -" {
    given '%s\n' 1,b,x 2,B, 3,,x 4,é 5,b,x 5,b,x 6,-,x 7,b! 8,10 9,9
    same "$(table -d , -f 1 --by 2,3 input)" '-=x=2 10=-=1 9=-=1 B=-=1 b=x=2 b!=-=1 é=-=1'
    same "$(pfcli distinct --by 1 /dev/null)" ''
}

@test "hostile keys stay apart, and stay text" {
    local long
    long=$(repeat 5000 k)
    printf '1,%s\0' ../x / -rf "${long}a" "${long}b" $'a\tb' 'a\tb' $'a\nb' $'a\rb' $'\e[2J' \
        $'\x7f' $'\xc2\x9b' $'\xff' '\xff' $'\xed\xa0\x80' $'\xc0\xaf' é >input
    printf '%s\t1\n' -rf ../x / '\\xff' '\x1b[2J' '\x7f' '\xc0\xaf' '\xc2\x9b' '\xed\xa0\x80' \
        '\xff' 'a\\tb' 'a\nb' 'a\rb' 'a\tb' "${long}a" "${long}b" é >expected
    pfcli distinct -z -d , -f 1 --by 2 input | diff expected -
    pfcli add - -z -d , -f 1 --by 2 input | pfcli count --each | diff expected -
}

@test "a tab in a key's column is not the tab between columns" {
    given 'a\tb,c\na,b\tc\n'
    same "$(table -d , --by 1,2 input)" 'a=b\tc=1 a\tb=c=1'
}
