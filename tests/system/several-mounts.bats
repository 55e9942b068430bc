#!/usr/bin/env bats
# Writers that reach the folder `real` also through the FUSE mounts `one` and `two`, which share no
# locks. `two` caches names and sizes, as a network file system does.

load ../support/helpers
load ../support/sketches

setup() {
    need bindfs fusermount
    cd "$BATS_TEST_TMPDIR" || return
    mkdir real one two
    bindfs --no-allow-other real one 3>&- || skip 'FUSE cannot be mounted here'
    bindfs --no-allow-other -o attr_timeout=600,entry_timeout=600,negative_timeout=600 real two 3>&-
}

teardown() {
    [[ -z ${stopped-} ]] || kill -KILL "$stopped" || true
    local mount
    for mount in one two; do
        fusermount -uz "$BATS_TEST_TMPDIR/$mount" || true
    done
}

is_tidy() {
    [[ $(files_in real) == "$1" ]]
}

# add_at_once FOLDER...: a writer for each adds 25 elements, one at a time.
add_at_once() {
    local folder pid pids=() writer=0 i
    for folder; do
        writer=$((writer + 1))
        for i in {1..25}; do
            echo "$writer:$i" | tee -a "added.$writer" | pfcli add "$folder/s.hyll" || exit
        done 3>&- &
        pids+=($!)
    done
    for pid in "${pids[@]}"; do
        wait "$pid"
    done
    pfcli add serial.hyll added.*
    cmp serial.hyll real/s.hyll
    eventually is_tidy s.hyll
}

# stop_after CALL NUMBER FOLDER: starts to add `slow`, and returns once that writer has stopped.
stop_after() {
    need_tracing
    echo slow >input
    strace -f -o trace -e "inject=$1:when=$2:signal=STOP" pfcli add "$3/s.hyll" input 3>&- &
    tracer=$!
    eventually grep -qs 'stopped by SIGSTOP' trace
    stopped=$(awk '{ print $1; exit }' trace)
}

outlast_slow_writer() {
    echo fast | pfcli add real/s.hyll
    kill -CONT "$stopped"
    wait "$tracer"
    stopped=
    printf '%s\n' slow fast | pfcli add - | cmp - real/s.hyll
    eventually is_tidy s.hyll
}

# calls_before PATTERN CALL FOLDER: how often a save makes CALL before the first line like PATTERN.
calls_before() {
    echo rehearsal >input
    checked strace -o rehearsal pfcli add "$3/s.hyll" input
    rm "$3/s.hyll"
    sed "/$1/q" rehearsal | grep -c "^$2("
}

stall_before_unlocking() {
    local folder=$1 first claim
    need_tracing
    stop_after close "$(calls_before '^rename.*"[.]pfcli-lock", .*lock~' close "$folder")" "$folder"
    first=("$tracer" "$stopped")
    rm trace
    echo second >second
    strace -f -o trace -e inject=fsync:when=1:signal=STOP pfcli add real/s.hyll second 3>&- &
    tracer=$!
    eventually grep -qs 'stopped by SIGSTOP' trace
    stopped=$(awk '{ print $1; exit }' trace)
    claim=$(<real/.pfcli-lock)
    kill -CONT "${first[1]}"
    wait "${first[0]}"
    same "$(<real/.pfcli-lock)" "$claim"
    kill -CONT "$stopped"
    wait "$tracer"
    stopped=
    same "$(pfcli count real/s.hyll)" 2
    eventually is_tidy s.hyll
    rm trace "$folder/s.hyll"
}

@test "writers on different mounts lose nothing" {
    add_at_once real one two real one two
}

@test "writers on one FUSE mount all succeed" {
    add_at_once one one one one one one
}

@test "a count through FUSE succeeds while the sketch is being replaced" {
    echo 1:1 | pfcli add one/s.hyll
    local names
    mapfile -t names < <(yes one/s.hyll | head -n 100)
    add_at_once one one one one 3>&- &
    local writers=$!
    while kill -0 "$writers" 2>/dev/null; do
        pfcli count "${names[@]}" >/dev/null 2>>errors || echo failed >>errors
    done
    wait "$writers"
    same "$(cat errors)" ''
}

@test "a count sees past a cached size and a cached absence" {
    [[ ! -e two/s.hyll ]]
    users 1 10 | pfcli add real/s.hyll
    same "$(pfcli count --ignore-missing two/s.hyll)" 10
    users 11 30 | pfcli add real/s.hyll
    same "$(pfcli count two/s.hyll)" 30
}

@test "a save sees past a cached size and a cached absence" {
    [[ ! -e two/s.hyll ]]
    users 1 10 | pfcli add real/s.hyll
    users 11 20 | pfcli add two/s.hyll
    cat two/s.hyll >/dev/null
    users 21 90 | pfcli add real/s.hyll
    users 91 99 | pfcli add two/s.hyll
    users 1 99 | pfcli add serial.hyll
    cmp serial.hyll real/s.hyll
}

@test "a writer that was killed on another mount blocks nobody, and is cleared up after" {
    stop_after fsync 1 one
    kill -KILL "$stopped"
    wait "$tracer" || stopped=
    [[ -e real/.pfcli-lock ]]
    echo fast | pfcli add real/other.hyll
    eventually is_tidy other.hyll
}

@test "a writer that stalls with its draft written starts again" {
    stop_after fsync 1 one
    outlast_slow_writer
}

@test "a writer that stalls just before its rename starts again" {
    need_tracing
    strace -o rehearsal -e trace=linkat,/^rename pfcli add one/s.hyll /dev/null
    rm one/s.hyll
    stop_after linkat "$(sed '/^rename/q' rehearsal | grep -c ^linkat)" one
    outlast_slow_writer
}

@test "a writer that stalls just before it unlocks leaves its successor's lock alone" {
    stall_before_unlocking one
    stall_before_unlocking two
}

@test "a writer that stalls while it unlocks many folders leaves a successor's lock alone" {
    need_tracing
    local save=(pfcli add -j 1 -f 2 --by 1 'real/{}/s.hyll' input) closes first folder claim
    seq -f '%g slow' 32 >input
    mkdir real/{1..32}
    checked strace -o rehearsal "${save[@]}"
    rm real/*/s.hyll
    closes=$(awk '/^close/ { n++ } /^rename.*"[.]pfcli-lock",/ && ++seen == 2 { print n }' rehearsal)
    strace -f -o trace -e "inject=close:when=$closes:signal=STOP" "${save[@]}" 3>&- &
    tracer=$!
    eventually grep -qs 'stopped by SIGSTOP' trace
    stopped=$(awk '{ print $1; exit }' trace)
    first=("$tracer" "$stopped")
    folder=$(basename "$(dirname real/*/.pfcli-lock~*)")

    echo second >second
    strace -f -o later -e inject=fsync:when=1:signal=STOP \
        pfcli add --allow-mixed "one/$folder/s.hyll" second 3>&- &
    tracer=$!
    eventually grep -qs 'stopped by SIGSTOP' later
    stopped=$(awk '{ print $1; exit }' later)
    claim=$(<"real/$folder/.pfcli-lock")
    kill -CONT "${first[1]}"
    wait "${first[0]}"
    same "$(<"real/$folder/.pfcli-lock")" "$claim"
    kill -CONT "$stopped"
    wait "$tracer"
    stopped=
    same "$(pfcli count "real/$folder/s.hyll")" 2
    same "$(find real -name '.pfcli-lock*' ! -path "real/$folder/*")" ''
}

@test "on FUSE, each of many files is synced" {
    need_tracing
    numbered_keys 40 HYLLsAAAB >stream
    strace -y -o trace -e trace=fsync,syncfs pfcli merge -o 'one/{}/all' stream
    same "$(grep -c '^fsync.*pfcli-new' trace) $(grep -c ^syncfs trace)" '40 0'
}
