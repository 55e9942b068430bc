#!/usr/bin/env bats
# The union, and the rules of `merge`.

load ../support/helpers
load ../support/sketches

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

# visits ARGUMENT...: adds three days, on which 1, 2 and 3 users came.
visits() {
    printf '%s\n' day,site,user 2026-11-01,x,a 2026-11-02,{x,y},{a,b} 2026-11-03,y,{b,c,d} |
        pfcli add --csv -f user "$@"
}

# rows FILE: keys and counts on one line.
rows() {
    pfcli count --each <"$1" | tr '\t' = | paste -s -d ' '
}

@test "-o FILE stores what merge would print, so keys and their names survive" {
    visits --by day:day,site 'd/{}.hyll'
    pfcli merge -o all.hyll 'd/{}.hyll'
    same "$(rows all.hyll)" '2026-11-01=x=1 2026-11-02=x=2 2026-11-02=y=2 2026-11-03=y=3'
    pfcli merge 'd/{}.hyll' | cmp - all.hyll
    visits --by day:day,site - | cmp - all.hyll
    pfcli merge --by 2- -o sites.hyll all.hyll
    same "$(pfcli count --by site sites.hyll | xargs)" 'x 2 y 4'
}

@test "keys are united for a file that holds one sketch, for the redis format, and by --flatten" {
    visits --by day:day all.hyll
    visits total.hyll
    echo a | pfcli add --allow-mixed one.hyll
    pfcli merge --allow-mixed -o one.hyll all.hyll
    same "$(rows one.hyll)" -=4
    pfcli merge --replace -o one.hyll all.hyll
    cmp total.hyll one.hyll
    pfcli add --format=redis old.redis </dev/null
    pfcli merge -o old.redis all.hyll
    pfcli merge --format=redis -o new.redis all.hyll
    pfcli merge --flatten --format=redis all.hyll | cmp - old.redis
    same "$(pfcli count old.redis) $(pfcli count new.redis)" '4 4'

    fails 1 'takes nothing without a key' pfcli merge --flatten -o all.hyll total.hyll
    fails 2 'no key to put in {}' pfcli merge --flatten -o '{}.hyll' all.hyll
    pfcli merge --flatten --replace -o all.hyll all.hyll
    cmp total.hyll all.hyll
}

@test "what a job with no input leaves changes no file with keys" {
    visits --by day:day all.hyll
    cp all.hyll before
    pfcli add - </dev/null | pfcli merge -o all.hyll
    cmp before all.hyll
    same "$(rows all.hyll)" '2026-11-01=1 2026-11-02=2 2026-11-03=3'
}

@test "--replace filters, regroups and folds a file in place" {
    visits --exact --by day:day,site all.hyll
    pfcli merge --replace --where 'day>=2026-11-02' -o all.hyll all.hyll
    same "$(rows all.hyll)" '2026-11-02=x=2 2026-11-02=y=2 2026-11-03=y=3'
    pfcli merge --replace --by site,month --precision=16 -o all.hyll all.hyll
    same "$(rows all.hyll)" 'x=2026-11=2 y=2026-11=4'
    visits --precision=16 --by site,day:month - | cmp - all.hyll
}

@test "only conditions on the period may leave no key, and the file then goes on as it was" {
    visits --exact --by day:day,site all.hyll
    cp all.hyll before
    fails 1 'no sketch is selected' pfcli merge --replace --where site=z -o all.hyll all.hyll
    fails 1 'no sketch is selected' \
        pfcli merge --replace --where site=z --where 'day>=2026-11-02' -o all.hyll all.hyll
    fails 1 'no sketch is selected' pfcli merge --replace --where 'day>2026-11-03' -o 'd/{}' all.hyll
    cmp before all.hyll
    for _ in 1 2; do
        pfcli merge --replace --where 'day>2026-11-03' -o all.hyll all.hyll
        pfcli add --exact - </dev/null | tr -d '\n' | cmp - <(tr -d '\n' <all.hyll)
    done
    visits --by day:day,site all.hyll
    cmp before all.hyll
}

@test "numbers that only look like years do not let a filter empty the file" {
    printf '%s\n' port,user 2020,a 2049,b | pfcli add --csv -f user --by port ports.hyll
    fails 1 'no sketch is selected' pfcli merge --replace --where 'port>=3000' -o ports.hyll ports.hyll
    fails 1 'no sketch is selected' pfcli merge --replace --where '1>=3000' -o ports.hyll ports.hyll
    same "$(rows ports.hyll)" '2020=1 2049=1'
}

@test "a file that was allowed a mixture still expires" {
    visits --by day:day all.hyll
    printf '%s\n' day,ip 2026-11-04,1 | pfcli add --csv -f ip --by day:day --allow-mixed all.hyll
    pfcli merge --replace --where 'day>=2026-11-03' -o all.hyll all.hyll
    same "$(rows all.hyll)" '2026-11-03=3 2026-11-04=1'
}

# add_on DAY ELEMENT: to d/all.hyll.
add_on() {
    echo "$1 $2" | pfcli add --exact -f 2 --by 1:day d/all.hyll
}

EXPIRE=(merge --replace --where 'day>=now-90d')

@test "expiry keeps what is added while it runs, however DEST is spelled" {
    local today spelling merger writer
    today=$(date +%F)
    mkdir d
    ln -s d folder
    ln -s d/all.hyll link
    mkfifo gate
    for spelling in {d/all.hyll,link}\ {d/all.hyll,"$PWD/d/../d/all.hyll",folder/all.hyll,link,hard,-,/dev/stdin}; do
        rm -f d/all.hyll hard
        add_on 2001-01-01 old
        add_on "$today" early
        ln d/all.hyll hard
        pfcli "${EXPIRE[@]}" -o "${spelling%% *}" "${spelling#* }" gate <d/all.hyll 3>&- &
        merger=$!
        exec {writer}>gate
        add_on "$today" late
        add_on 2001-01-02 late
        pfcli add - </dev/null >&"$writer"
        exec {writer}>&-
        wait "$merger"
        same "$spelling $(rows d/all.hyll)" "$spelling $today=2"
    done
}

@test "writers that race with expiry lose nothing" {
    local today pids=() name
    today=$(date +%F)
    mkdir d
    ln -s d/all.hyll link
    add_on "$today" first
    for name in a b c; do
        for i in {1..40}; do add_on "$today" "$name$i" && add_on 2001-01-01 "$name$i"; done 3>&- &
        pids+=($!)
    done
    for name in ./d//all.hyll link -; do
        # shellcheck disable=SC2094 # that is the point
        for _ in {1..60}; do pfcli "${EXPIRE[@]}" -o d/all.hyll "$name" <d/all.hyll; done 3>&- &
        pids+=($!)
    done
    for name in "${pids[@]}"; do
        wait "$name"
    done
    pfcli "${EXPIRE[@]}" -o d/all.hyll d/all.hyll
    same "$(rows d/all.hyll)" "$today=121"
}
