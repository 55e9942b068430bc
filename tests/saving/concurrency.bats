#!/usr/bin/env bats
# Writers and readers at the same time, some of them killed.

load ../support/helpers
load ../support/sketches

A=HYLLsAAAB
B=HYLLsAABC

# wait_for_all PID...: fails if any of them did.
wait_for_all() {
    local pid status=0
    for pid; do
        wait "$pid" || status=1
    done
    return $status
}

# lock FOLDER: as another writer would, on the descriptor `held`.
lock() {
    need flock
    exec {held}<"$1"
    flock "$held"
}

# has_open PID PATH
has_open() {
    [[ $(readlink "/proc/$1/fd/"*)$'\n' == *"$2"$'\n'* ]]
}

# start_blocked_writer SKETCH: returns once it is waiting for the lock. Sets `writer`.
start_blocked_writer() {
    [[ -d /proc/self/fd ]] || skip 'there is no /proc'
    env pfcli merge -o dest.hyll <<<"$1" {held}<&- 3>&- &
    writer=$!
    eventually grep -qx pfcli "/proc/$writer/comm"
    eventually has_open "$writer" "$(pwd -P)"
}

# many_writers OPTION...
many_writers() {
    users 1 6400 | sed 's/.$/ &/' | split -l 100 - part.
    pfcli add "$@" serial.hyll part.*
    mkdir out
    local part pids=()
    for part in part.*; do
        pfcli add "$@" out/shared.hyll "$part" &
        pids+=($!)
    done
    same ${#pids[@]} 64
    wait_for_all "${pids[@]}"
    cmp serial.hyll out/shared.hyll
    same "$(files_in out)" shared.hyll
}

@test "64 writers that create one file give the serial result" {
    many_writers
}

@test "64 writers that create one file with keys give the serial result" {
    many_writers --by 1
    same "$(wc -l <out/shared.hyll)" 641
}

@test "writers that create the same folders and files lose nothing" {
    local i pids=()
    for i in {1..16}; do
        printf "%s\t$(echo "$i" 1 | encode ascii-sparse)\n" {a,b,c}$'\t'{1..40} >"stream.$i"
    done
    for i in {1..16}; do
        pfcli merge -o 'out/{}/{}' "stream.$i" &
        pids+=($!)
    done
    wait_for_all "${pids[@]}"
    same "$(pfcli count --each out/*/* | cut -f 2 | uniq -c | xargs)" '120 16'
}

@test "a writer waits for the lock and then reads DEST again, while readers go on" {
    printf %s $A >dest.hyll
    lock .
    start_blocked_writer HYLLsAACD
    same "$(pfcli merge --format=ascii dest.hyll)" $A
    printf %s $B >dest.hyll
    exec {held}<&-
    wait "$writer"
    holds dest.hyll ${B}AACD
}

@test "a writer of many folders holds no lock while it waits for one" {
    numbered_keys 40 $A | pfcli merge -o '{}/all'
    numbered_keys 40 $B >stream
    # Folders are taken in the order of their inodes.
    local first last
    stat -c '%i %n' {1..40} | sort -n | cut -d ' ' -f 2 >order
    first=$(head -n 1 order) last=$(tail -n 1 order)
    lock "$last"
    pfcli merge -o '{}/all' stream {held}<&- 3>&- &
    local pid=$!
    eventually grep -q AABC "$first/all"
    flock -w 30 "$first" true
    same "$(<"$last/all")" "$(named '' $A)"
    exec {held}<&-
    wait "$pid"
    same "$(pfcli count --each ./*/all | cut -f 2 | uniq -c | xargs)" '40 2'
}

@test "a DEST that stops being a sketch during the wait is left alone" {
    lock .
    start_blocked_writer $A
    echo 'a log line' >dest.hyll
    exec {held}<&-
    wait "$writer" || status=$?
    same "$status" 1
    holds dest.hyll $'a log line\n'
}

@test "a signal ends the wait for the lock, and DEST is as it was" {
    printf %s $A >dest.hyll
    lock .
    start_blocked_writer $B
    kill -TERM "$writer"
    wait "$writer" || status=$?
    same "$status" 143
    holds dest.hyll $A
}

@test "a writer gives up on the lock after 60 seconds" {
    [[ ${PFCLI_LONG_TESTS-} ]] || skip 'a long test; run make check-long'
    lock .
    fails 1 'dest.hyll: another process has kept its folder locked for 60 s' \
        pfcli merge -o dest.hyll <<<$A
}

# write_among_kills NUMBER KILLS OPTION...: adds new elements until that many adds have been killed,
# and notes those of the others. The time allowed follows the outcome, so that on any machine about
# half are killed, and most of those late in their run.
write_among_kills() {
    local kills=0 round=0 microseconds=2000 seconds status
    RANDOM=$1
    while ((kills < $2)); do
        printf "$1:$((++round)):%s\n" {1..4} >"input.$1"
        printf -v seconds %de-6 $((microseconds / 2 + RANDOM * microseconds / 32768))
        status=0
        timeout --foreground --preserve-status -s KILL "$seconds" \
            pfcli add "${@:3}" out/shared.hyll "input.$1" || status=$?
        case $status in
        0) cat "input.$1" >>"saved.$1" && microseconds=$((microseconds * 4 / 5 + 1)) ;;
        137) kills=$((kills + 1)) microseconds=$((microseconds * 5 / 4)) ;;
        *) return 1 ;;
        esac
    done
}

# A file that was torn would be invalid, and one that was rolled back would count less.
read_until_stopped() {
    local count last=0
    until [[ -e stop ]]; do
        count=$(pfcli count out/shared.hyll)
        ((count >= last))
        last=$count
    done
}

# among_kills OPTION...
among_kills() {
    local i writers=() readers=() kills_each=10 status=0
    [[ -z ${PFCLI_LONG_TESTS-} ]] || kills_each=250
    mkdir out
    users 1 1000 | tee saved.0 | pfcli add "$@" out/shared.hyll
    for i in 1 2 3 4; do
        write_among_kills $i $kills_each "$@" 3>&- &
        writers+=($!)
    done
    for i in 1 2; do
        read_until_stopped 3>&- &
        readers+=($!)
    done
    wait_for_all "${writers[@]}" || status=1
    touch stop
    wait_for_all "${readers[@]}"
    same $status 0

    cp out/shared.hyll survivor
    pfcli add "$@" out/shared.hyll saved.*
    cmp survivor out/shared.hyll
    same "$(files_in out)" shared.hyll
}

@test "among random kills, readers see whole sketches and no finished add is lost" {
    among_kills
}

@test "among random kills, the same holds for a file with keys" {
    among_kills -d : --by 1
}
