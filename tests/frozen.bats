#!/usr/bin/env bats
# Files that releases have written, in frozen/. If one of these fails, the code is wrong.

load helpers
load sketches

OLD=$SOURCE/tests/frozen/1.0
TAGGED=$SOURCE/tests/frozen/tagged

# precision_option FILE: what makes a sketch like this file of frozen/tagged.
precision_option() {
    local name=${1##*/}
    [[ $name == exact-* ]] && echo --exact || echo "--precision=${name%-*}"
}

@test "files of 1.0 open, take additions and keep their format" {
    local format count
    for format in ascii redis; do
        same "$(pfcli count --each "$OLD/$format"-{0,100,10000}.hyll | cut -f 2)" \
            "$(printf '%s\n' 0 100 10089)"
        for count in 0 100 10000; do
            cat "$OLD/$format-$count.hyll" >old.hyll
            users $((count + 1)) 10000 | pfcli add old.hyll
            cmp old.hyll "$OLD/$format-10000.hyll"
        done
    done
}

@test "the ascii and redis formats have the bytes of 1.0, from any precision" {
    local format count option
    for format in ascii redis; do
        for count in 0 100 10000; do
            for option in --precision={14,15,20} --exact; do
                users 1 $count | pfcli add "$option" - |
                    pfcli merge --format=$format -o "$format$count$option"
                cmp "./$format$count$option" "$OLD/$format-$count.hyll"
            done
        done
    done
}

@test "streams of 1.0 open, and keep their keys in either format" {
    pfcli merge --format=ascii "$OLD/keyed.stream" | cmp - "$OLD/keyed.stream"
    pfcli merge "$OLD/keyed.stream" | pfcli merge --format=ascii | cmp - "$OLD/keyed.stream"
    same "$(pfcli count --each "$OLD/keyed.stream" | cut -f 3 | paste -s -d ' ')" '3 3 3 3'
    same "$(pfcli count "$OLD/unkeyed.stream")" 10089
}

@test "the tagged encodings have their frozen bytes" {
    local file count
    for file in "$TAGGED"/*.hyll; do
        count=${file##*-}
        users 1 "${count%.*}" | pfcli add "$(precision_option "$file")" "${file##*/}"
        cmp "${file##*/}" "$file"
    done
    need python3
    python3 -B "$SOURCE/tests/frozen/write_tagged.py" again
    diff -r again "$TAGGED"
}

@test "frozen tagged files open, take additions and keep their precision" {
    local file
    same "$(pfcli count --each "$TAGGED"/{14-3,15-4096,20-0,22-3,exact-3}.hyll | cut -f 2)" \
        "$(printf '%s\n' 3 4096 0 3 3)"
    for file in "$TAGGED"/*.hyll; do
        cat "$file" >old.hyll
        users 1 5000 | pfcli add old.hyll
        users 1 5000 | pfcli add "$(precision_option "$file")" - | cmp - old.hyll
    done
}
