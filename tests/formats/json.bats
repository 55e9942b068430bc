#!/usr/bin/env bats
# The particulars of JSON. against-other-programs.bats has its ordinary records.

load ../support/helpers
load ../support/reading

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

@test "JSON objects that share a line are each a record" {
    given '{"a":1}{"a":2}\n{"a":3,"b":{}} {"a":4},\t{"a":5}\n{"a":6}\n'
    finds --json --strict -f a -- 1 2 3 4 5 6
    given '%s\n' '{"a":"}{"}' '{"b":"\"} {","a":[{},{}],"a":2}'
    finds --json -f a -- '}{' 2
    given '{"a":1}\n{"a":2}\0'
    finds --json -z -f a -- 1 2
}

@test "arrays and pretty-printed objects give what jq finds, with any number of threads" {
    need jq
    local layout threads
    seq 30000 | jq -c '{s: "]}\"\\", o: {k: [{k: 0}]}, k: (. * 7), t: [., {u: "u\(.)"}], z: .}' >lines
    jq -r '"\(.k)\t\(.t[0])\t\(.t[1].u)\t\(.z)"' lines | sketch_of >expected
    for layout in cat 'jq .' 'jq -s .' 'jq -cs .' 'jq -cj .' 'jq --tab [.]' 'jq -c [.]'; do
        $layout <lines >input
        for threads in 1 3; do
            gives expected --json --strict -j "$threads" -f k,t.0,t.1.u,z input
        done
        { printf '\357\273\277' && sed 's/$/\r/' input; } | dd bs=777 status=none |
            pfcli add --format=ascii --json --strict -f k,t.0,t.1.u,z - | cmp - expected
    done
}

@test "an array on one line may be longer than any record" {
    { printf '[' && yes "{\"a\":1,\"b\":\"$(repeat 999 x)\"}," | head -n 70000 | tr -d '\n' &&
        printf '{"a":2}]'; } >input
    same "$(pfcli distinct --json --strict -f a input)" 2
}

@test "a record in a document has the usual limit" {
    fails 1 'byte 8 is longer than 64 MiB; is a bracket' \
        pfcli distinct --json -f a < <(printf '[{"a":1},{"b":' && yes '[')
}

@test "a member that is no object is skipped, and its line is named" {
    { echo '[' && seq -f '{"a":%g},' 60000 && printf 'null,\n[1],\n{"a":0}]'; } >input
    local threads
    for threads in 1 3; do
        [[ $(said pfcli distinct -j "$threads" --json -f a input) == *'line 60002: '*'2 of 60003'* ]]
    done
}

@test "a document is refused wherever it is cut" {
    local size document=$'[{"a":"x"},\n {"a":{"b":[2]}}, {"a":3}\n]'
    for ((size = 1; size < ${#document}; size++)); do
        given %s "${document:0:size}"
        refuses 'line [123]: the JSON document is cut short' --json -f a input
    done
    given '{\n "a": 1\n}\n{\n "a": 2,\n'
    refuses 'line 4: *never closed' --json -f a input
}

@test "a damaged document is refused" {
    local rest
    for rest in '{"a":2,{"a":3}]' '"a":2},{"a":3}]' '{"a":2}{"a":3}]' '{"a":2}]]' '{"a":2}] x' \
        '{"a":2,"b":"x},{"a":3,"b":"y},{"a":4}]' '{"a":2,"b":[{"a":3}]'; do
        given '[{"a":1},\n%s\n' "$rest"
        refuses 'line 2: the JSON document is cut short or damaged' --json -f a input
    done
    { printf '[\n{"a":1},\n' && repeat 4096 '\0' && printf '{"a":3}]\n'; } >input
    refuses 'damaged: it holds NUL' --json -f a input
}

@test "a document that is being written is read up to its last whole record" {
    given '[\n{"a":1},\n{"a":2},\n{"a":3,\n'
    # shellcheck disable=SC2094 # the file must have a writer
    same "$(pfcli distinct -q --json -f a input 7>>input)" 2
}

@test "a broken first line does not make JSON Lines a document" {
    local first
    for first in '{' '{"a":' '{"b":[' '{"b":1,' '{"b":"cu' '[INFO] up' '[1,2]}' '[{"a":0}],"c":1}' \
        '{"a":0},{"a":0}]}' '{"a":0}{"a":'; do
        given '%s\n' "$first" '{"a":1}' '{"b":' '{"a":2}'
        finds --json -f a -- 1 2
        [[ $(said pfcli distinct --json -f a input) == *'line 1: '*'2 of 4'* ]]
    done
}

@test "a number in a path picks an array's member, or is a key" {
    given '{"t":%s}\n' '["a","b"]' '[ [1,"],"] , 2 ]' '{"1":"c"}' '[0]' '[]' '[0,null]' '[0,["d"]]'
    finds --json -f t.1 -- b 2 c d
    given '{"t":%s}\n' '[{"u":0},{"v":{"u":0},"u":[3,4]}]' '[0,{"u.1":5}]' '[0,{"u":7}]'
    finds --json -f t.1.u.1 -- 4 5
    refuses "no field 't.01.u'" --json -f t.01.u input
}

@test "columns lists every JSON path, and takes an array as written" {
    given '[%s,\n%s]' '{"a":1,"a":3,"b":{"c":"\u0078","d":null},"t":[1,2]}' \
        '{"a":1,"b.c":"x","t":[1, 2]}'
    same "$(pfcli columns --json input | tr '\t' = | paste -s -d ' ')" 'a=1=2 b.c=1=2 b.d=0=0 t=2=2'
    given '%s\n' '{"a":1}' '["a":2}'
    fails 1 'line 2: it is a JSON array' pfcli columns --json --strict input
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

@test "JSON objects with other text between them are not counted as one" {
    local between
    for between in ',,' ';' '\n' $'\x1e'; do
        given '%s\n' '{"a":0,"b":[{"c":{}},{}]}' "{\"a\":1}$between{\"a\":2}"
        refuses 'line 2: it has several JSON objects' --json --strict -f a input
    done
}

@test "a broken object does not hide the others on its line" {
    local first
    for first in '{"a":"x"' '{"a":"x","b":"cu' '{"a":"x","b":'; do
        given '%s{"a":"y"}{"a":"z"}\n' "$first"
        refuses 'line 1: it has several JSON objects' --json -f a input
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
    for record in "$model;$model" '{"id":2,"in":{"user":"x"},"user":12' \
        '{"id":2,"in":{"user":"x"},"user":"a":"b"}'; do
        run pfcli distinct --strict --json -f user <<<"$model"$'\n'"$record"
        [ "$status" = 1 ]
    done
}
