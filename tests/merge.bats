#!/usr/bin/env bats
# The union, and the rules of `merge`.

load helpers
load sketches

A=HYLLsAAAB
B=HYLLsAABC
BOTH=HYLLsAAABAABC

@test "merge is commutative, associative and idempotent for each pairing of encodings" {
    random_registers 1 500 32 >a
    random_registers 2 3000 32 >b
    random_registers 3 900 32 >c
    { highest_registers a b | encode ascii-dense && echo; } >ab
    { highest_registers a b c | encode ascii-dense && echo; } >abc
    { encode ascii-sparse <a && echo; } >aa
    local x y name
    for x in "${ENCODINGS[@]}"; do
        for name in a b c; do
            encode "$x" <"$name" >"$name.$x"
        done
    done
    for x in "${ENCODINGS[@]}"; do
        for y in "${ENCODINGS[@]}"; do
            pfcli merge --format=ascii "a.$x" "b.$y" | cmp ab -
            pfcli merge --format=ascii "b.$y" "a.$x" | cmp ab -
            pfcli merge "a.$x" "b.$y" | pfcli merge --format=ascii - "c.$x" | cmp abc -
            pfcli merge "b.$y" "c.$x" | pfcli merge --format=ascii "a.$x" - | cmp abc -
            pfcli merge --format=ascii "a.$x" "a.$y" | cmp aa -
            cp "a.$x" dest
            pfcli merge -o dest "b.$y"
            pfcli merge --format=ascii dest | cmp ab -
        done
    done
}

@test "-o adds to DEST, --replace forgets it, and operands are only read" {
    printf %s $A >a.hyll
    printf %s $B >b.hyll
    same "$(pfcli merge --format=ascii a.hyll b.hyll)" $BOTH
    pfcli merge -o all.hyll a.hyll
    pfcli merge -o all.hyll b.hyll
    holds_tagged all.hyll $BOTH
    pfcli merge -o all.hyll --replace b.hyll
    holds_tagged all.hyll $B
    pfcli merge -o all.hyll --replace all.hyll a.hyll
    holds_tagged all.hyll $BOTH
    holds a.hyll $A
    holds b.hyll $B
}

@test "DEST keeps its format unless --format is given" {
    pfcli merge --format redis -o dest <<<$A
    pfcli merge -o dest <<<$B
    pfcli merge --format redis <<<$BOTH | cmp - dest
    pfcli merge -o dest --replace <<<$B
    pfcli merge --format redis <<<$B | cmp - dest
    pfcli merge -o new dest
    holds_tagged new $B
    pfcli merge --format ascii -o dest <<<$A
    holds dest $BOTH
}

@test "a missing first operand points to -o" {
    printf %s $A >a.hyll
    fails 1 'new.hyll: cannot open: *name a destination with -o' pfcli merge new.hyll a.hyll
    run -1 pfcli merge a.hyll new.hyll
    same "$output" 'pfcli: new.hyll: cannot open: No such file or directory'
    [[ ! -e new.hyll ]]
}

@test "--ignore-missing takes a missing source as empty, but cannot make --replace empty DEST" {
    printf %s $A >a.hyll
    same "$(pfcli merge --format=ascii --ignore-missing gone a.hyll)" $A
    same "$(pfcli merge --format=ascii --ignore-missing gone)" HYLLs
    fails 1 'none of the sources exists' pfcli merge --ignore-missing --replace -o a.hyll gone
    holds a.hyll $A
}

@test "merge writes no sketch to a terminal" {
    need script
    printf %s $A >a.hyll
    run -2 script -qec 'pfcli merge a.hyll' /dev/null
    [[ $output == *'name a destination with -o'* && $output != *HYLL* ]]
    run -1 script -qec 'pfcli add --format redis - /dev/null' /dev/null
    [[ $output == *'binary'* && $output != *HYLL* ]]
}

@test "--replace keeps what was added to a DEST that it reads through a descriptor" {
    [[ -e /proc/self/fd/0 ]] || skip 'descriptors have no names here'
    local name
    for name in - /dev/stdin /dev/fd/0; do
        rm -f f.hyll
        echo a | pfcli add f.hyll
        # shellcheck disable=SC2094 # that is the point
        { echo b | pfcli add f.hyll && pfcli merge --replace -o f.hyll "$name"; } <f.hyll
        same "$(pfcli count f.hyll)" 2
    done
    # shellcheck disable=SC2094
    { rm f.hyll && pfcli merge --replace -o f.hyll; } <f.hyll
    same "$(pfcli count f.hyll)" 2
}

# add_during FILE ARGUMENT...: FILE gains `late` once a merge has read all its other sources.
add_during() {
    local file=$1 merger writer
    shift
    rm -f gate && mkfifo gate
    pfcli merge --replace "$@" gate 3>&- &
    merger=$!
    exec {writer}>gate
    echo late | pfcli add --allow-mixed "$file"
    pfcli add - </dev/null >&"$writer"
    exec {writer}>&-
    wait "$merger"
}

@test "--replace keeps what was added to a DEST that is a source under another name" {
    mkdir d e
    echo a | pfcli add d/x.hyll
    ln d/x.hyll hard
    add_during d/x.hyll -o d/x.hyll hard
    same "$(pfcli count d/x.hyll)" 2

    echo a | pfcli add d/y.hyll
    ln -s ../d/y.hyll e/y.link
    add_during d/y.hyll -o 'd/{}.hyll' 'e/{}.link'
    same "$(pfcli count d/y.hyll)" 2

    add_during d/new.hyll --ignore-missing -o d/new.hyll d/new.hyll
    same "$(pfcli count d/new.hyll)" 1
}

@test "--replace refuses files of a {} that it could not read under the lock" {
    mkdir d e
    echo a | pfcli add d/2026-11-03.hyll
    fails 1 'DEST that is among the sources' pfcli merge --replace --by day -o 'd/{}.hyll' d/*
    printf 'a x\nb x\n' | pfcli add -f 1 --by 2 d/x.hyll
    fails 1 'DEST that is among the sources' pfcli merge --replace -o 'd/{}.hyll' d/x.hyll
    same "$(pfcli count d/x.hyll)" 2

    echo a | pfcli add d/p.hyll
    echo a | pfcli add d/q.hyll
    ln -s ../d/p.hyll e/p
    echo b | pfcli add e/q
    fails 1 'all of its files among the sources, or none' pfcli merge --replace -o 'd/{}.hyll' 'e/{}'
}
