#!/usr/bin/env bats
# The particulars of JSON. oracles.bats has its ordinary records.

load helpers
load reading

@test "JSON strings are unescaped, and numbers and booleans are as written" {
    given '{"a":%s}\n' '"\u00e9\ud83d\ude00\/\"\\\n\b"' 1.0 1 -1E+3 12345678901234567890123 true \
        '"null"'
    finds --json -f a -- $'é😀/"\\\n\b' 1.0 1 -1E+3 12345678901234567890123 true null
    given '{"a":"%s"}\n' '\ud800' '\ud801' 'a\u0000' a
    same "$(pfcli distinct --json -f a input)" 4
}

@test "null, objects and arrays with no plain member are absent" {
    given '{"a":%s,"b":1}\n' null '{"a":"x"}' '[ ]' '[null]' '[{"a":[1,2]}]' '[["x"]]'
    refuses "no field 'a' (6 of 6" --json -f a input
    same "$(table --json -f b --by a input)" -=1
}

@test "a JSON path goes through objects or names a key with dots, and the first match wins" {
    given '%s\n' '{"a":{"b":{"c":1}}}' '{"a.b":{"c":2}}' '{"a":{"b.c":3},"a.b.c":0}' \
        '{"a.b.c":4,"a.b.c":0}' '{"a":{"b":{}},"c":0}' \
        '{"a":[{"b":{"c":0}}],"x":{"a.b.c":0},"A.B.C":0,"a":{"b":{"c":5}}}'
    finds --json -f a.b.c -- 1 2 3 4 5
}

@test "cut or broken JSON is malformed only before the last field needed" {
    local line
    given '%s\n' '{"a":"x","b":"cu' '{"a":12,'
    finds --json --strict -f a -- x 12
    for line in '{"a":12' '{"a":"x' '{"a":' '{"b":1' '{"a":"\q"}' '{"a":"\u12"}' '{"a":tru}' \
        '{"a":1 2}' '"a":1' "{'a':1"; do
        given '%s\n' "$line"
        refuses 'line 1: it is not one whole JSON object' --json -f a input
    done
}

@test "a JSON value is not read a second time as a key" {
    { printf '{"a":"' && repeat 100000 x && printf '%s\n' '\n":1}'; } >input
    refuses 'line 1: it is not one whole JSON object' --json -f a,b input
}

@test "JSON objects that share a line are refused, not counted as one" {
    given '{"a":1}{"a":2}\n{"a":3,"b":{}} {"a":4}\n'
    refuses 'line 1: it has several JSON objects*2 of 2' --json -f a input
    given '%s\n' '{"a":"}{"}' '{"b":"\"} {","a":[{},{}],"a":2}'
    finds --json -f a -- '}{' 2
}

@test "a JSON array is refused with the jq command that opens it" {
    given '[{"a":1},{"a":2}]\n'
    refuses "jq -c '.\[]'" --json -f a input
    given '[\n  {\n    "a": 1\n  }\n]\n'
    refuses "jq -c '.\[]'" --json -f a input
}

@test "an array with one plain member is that member" {
    given '{"a":%s}\n' '["x"]' '[ "y,\"]" ]' '[12]' '[ true ]' '"x"'
    finds --json --strict -f a -- x 'y,"]' 12 true
}

@test "a longer array is malformed, but only where it is needed" {
    given '%s\n' '{"a":["x","y"],"b":1}' '{"a":"z","b":2}'
    local options
    for options in '-f a' '-f b --by a' '-f b --where a!=q'; do
        # shellcheck disable=SC2086 # several words
        fails 1 "line 1: its field 'a' is an array of several values" \
            pfcli distinct --json --strict $options input
    done
    finds --json --strict -f b -- 1 2
    finds --json --strict -f a --where b=2 -- z
}

@test "whatever stands between JSON objects on a line, they are not counted as one" {
    local between
    for between in '  ' $'\t' ',' ' , ' ';' '\n' $'\x1e'; do
        given '%s\n' '{"a":0,"b":[{"c":{}},{}]}' "{\"a\":1}$between{\"a\":2}"
        refuses 'line 2: it has several JSON objects' --json --strict -f a input
    done
}

@test "a record that nearly has the shape of the first is read as it would be alone" {
    local model='{"id":1,"in":{"user":"inner"},"user":"model"}' record
    for record in \
        '{"id":"a\",\"user\":\"b","in":{"user":null},"user":"model"}' \
        '{"id":{"user":2},"in":{"user":3},"user":"model"}' \
        '{"id":2,"in":{"user":"x"},"user":"mod\u0065l"}' \
        '{"id":2,"in":{"user":"x"},"user":null,"user":"model"}' \
        '{"id":2,"user":"model","in":{"user":"x"}}'; do
        [ "$(printf '%s\n' "$model" "$record" | pfcli distinct --strict --json -f user)" = 1 ]
    done
    for record in "$model$model" '{"id":2,"in":{"user":"x"},"user":12' \
        '{"id":2,"in":{"user":"x"},"user":"a":"b"}'; do
        run pfcli distinct --strict --json -f user <<<"$model"$'\n'"$record"
        [ "$status" = 1 ]
    done
}
