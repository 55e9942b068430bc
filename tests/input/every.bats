#!/usr/bin/env bats
# add --every, and what signals do to add.

load ../support/helpers
load ../support/reading

teardown() {
    [[ ${pid-} ]] || return 0
    kill -KILL "$pid"
    # bats shows this only if the test failed.
    cat stderr
}

# start ARGUMENT...: runs add in the background, reading what `send` writes.
start() {
    rm -f feed
    mkfifo feed
    # The shell has its background jobs ignore INT.
    env --default-signal=INT ${ignored:+"--ignore-signal=$ignored"} \
        pfcli add "$@" <feed 2>stderr 3>&- &
    pid=$!
    exec {feed}>feed
}

send() {
    cat >&"$feed"
}

# More than a pipe holds: when this returns, add has begun to read, and so handles signals.
send_blank_lines() {
    repeat 2000000 '\n' | send
}

# ends_with STATUS [SIGNAL]: without a signal, the input ends.
ends_with() {
    local status=0
    if [[ ${2-} ]]; then
        kill -"$2" "$pid"
    else
        exec {feed}>&-
    fi
    wait "$pid" || status=$?
    pid=
    same "$status" "$1"
}

# counts FILE ESTIMATE
counts() {
    [[ $(pfcli count "$1" 2>&1) == "$2" ]]
}

@test "--every saves while the input is idle, and again when more comes" {
    start --every 0.05 live.hyll
    echo B | send
    eventually counts live.hyll 1
    users 1 4 | send
    eventually counts live.hyll 5
    printf last | send
    ends_with 0
    counts live.hyll 5
    same "$(<stderr)" ''
}

@test "--every keeps what others add meanwhile" {
    start --every 0.05 live.hyll
    users 1 2 | send
    eventually counts live.hyll 2
    users 3 4 | pfcli add live.hyll
    users 5 6 | send
    ends_with 0
    counts live.hyll 6
}

@test "INT, TERM and HUP bring a last save, without the unfinished line" {
    local signal
    for signal in INT TERM HUP; do
        start --every 1000 "$signal.hyll"
        send_blank_lines
        printf 'user:1\nuser:2\nuser:' | send
        ends_with 0 "$signal"
        cmp <(pfcli merge "$signal.hyll") <(users 1 2 | pfcli add -)
        same "$(<stderr)" ''
    done
}

@test "a line that is unfinished at a save is counted once it is whole" {
    start --every 0.05 live.hyll
    printf 'user:1\nuser:' | send
    eventually counts live.hyll 1
    echo 2 | send
    ends_with 0
    cmp <(pfcli merge live.hyll) <(users 1 2 | pfcli add -)
}

@test "live CSV is saved from its first row, and a row with an open quote is unfinished" {
    start --every 0.05 --csv -f id live.hyll
    printf 'note,id\nx,user:1\n"two\n' | send
    eventually counts live.hyll 1
    printf 'lines",user:2\n"never\nclosed,x\n' | send
    ends_with 0 TERM
    cmp <(pfcli merge --format=ascii live.hyll) <(users 1 2 | pfcli add --format=ascii -)
}

@test "saves among busy threads lose nothing" {
    seq -f 'k%.0f' 3 | awk '{ for (i = 0; i < 200000; i++) print $0, i }' >input
    start --every 0.01 -j 4 all.hyll
    send <input
    ends_with 0
    cmp <(pfcli merge all.hyll) <(pfcli add - input)
    start --every 0.01 -j 4 -f 2 --by 1 '{}.hyll'
    send <input
    ends_with 0
    cmp <(pfcli merge --format=ascii k2.hyll) <(seq 0 199999 | pfcli add --format=ascii -)
}

@test "a signal ends a writer that never pauses" {
    start --every 1000 live.hyll
    send_blank_lines
    yes | send 3>&- &
    echo y | send
    ends_with 0 TERM
    counts live.hyll 1
}

@test "a save that fails blocks no other key, and the next one has its elements" {
    start --every 0.05 -f 2 --by 1 '{}.hyll'
    send_blank_lines
    echo junk >a.hyll
    at_once 'a 1\nb 1\n' | send
    eventually grep -q 'a.hyll: .*will try again' stderr
    counts b.hyll 1
    rm a.hyll b.hyll
    eventually counts a.hyll 1
    [[ ! -e b.hyll ]]
    ends_with 0 TERM
}

@test "if the last save fails, so does add" {
    local signal
    for signal in TERM ''; do
        rm -f live.hyll
        start --every 1000 live.hyll
        send_blank_lines
        echo junk >live.hyll
        echo a | send
        ends_with 1 "$signal"
        grep -q '^pfcli: live.hyll: ' stderr
        same "$(<live.hyll)" junk
    done
}

@test "a save touches only the keys that came since the last one" {
    start --every 0.05 -f 2 --by 1 '{}.hyll'
    echo old 1 | send
    eventually counts old.hyll 1
    echo junk >old.hyll
    echo new 1 | send
    ends_with 0
    counts new.hyll 1
    same "$(<stderr)" ''
}

@test "--every frees the groups that it has saved" {
    local round
    batch() {
        seq 20000 | awk -v key="$1" '{ print key "-" $0 % 4, $0 }'
    }
    for round in {1..12}; do batch "$round"; done >input
    fails 1 --max-memory pfcli distinct -f 2 --by 1 --max-memory 400K input

    start --every 0.02 -f 2 --by 1 --max-memory 400K '{}.hyll'
    for round in {1..12}; do
        { batch "$round" && echo "$round-done 1"; } | send
        eventually test -e "$round-done.hyll"
    done
    ends_with 0
    cmp <(pfcli merge --format=ascii ./*.hyll) <(pfcli add --format=ascii - -f 2 input)
}

@test "--every refuses compressed input" {
    echo a | gzip >input
    refuses '--every does not read gzip' --every 1 input
}

@test "--every takes a pipe only as its last input, since a later one would wait for ever" {
    users 1 3 >old
    refuses 'only the last can be a pipe' --every 1 <(echo a) <(echo b)
    refuses 'only the last can be a pipe' --every 1 <(echo a) old
    start --every 0.05 live.hyll old -
    echo B | send
    eventually counts live.hyll 4
    ends_with 0
}

@test "what was complete is saved before an error ends --every" {
    printf 'a\nb\nc\0d\ne\n' >input
    fails 1 'input: line 3: it has binary data' pfcli add --every 1000 --strict binary.hyll input
    counts binary.hyll 2
    printf 'x a\nx b\nshort\nx c\n' >input
    fails 1 'input: line 3: it has no field' pfcli add --every 1000 --strict -f 2 short.hyll input
    counts short.hyll 2
    printf '\xff\xfea\0\n\0\x3d\xd8a\0' >input
    fails 1 'surrogate' pfcli add --every 1000 wide.hyll input
    counts wide.hyll 1
    users 1 3 >input
    fails 1 'does not read gzip' pfcli add --every 1000 both.hyll input <(gzip <input)
    counts both.hyll 3
}

@test "records are not saved at an error if the options do not suit the input" {
    { echo '{"u":1}' && users 1 20; } >input
    fails 1 'records are malformed' pfcli add --every 1000 --json -f u live.hyll input
    repeat 70000000 x >>input
    fails 1 'input: ' pfcli add --every 1000 --json -f u live.hyll input
    users 1 20 | iconv -t UTF-16LE | fails 1 'binary data' pfcli add --every 1000 live.hyll
    printf '%s\0' a b | fails 1 'use -z' pfcli add --every 1000 live.hyll
    [[ ! -e live.hyll ]]
}

@test "a record with binary data is skipped, and each save reports the new skips" {
    start --every 0.05 live.hyll
    at_once 'user:1\nx\0y\0z\nuser:2\nhalf' | send
    eventually grep -q 'line 2: it has binary data.*(1 of 3 records skipped)' stderr
    printf '\0\0\0rest' | send
    eventually grep -q 'line 4: it has binary data.*(2 of 4 records skipped)' stderr
    printf 'more\nuser:3\n' | send
    ends_with 0
    same "$(wc -l <stderr)" 2
    cmp <(pfcli merge live.hyll) <(users 1 3 | pfcli add -)
}

@test "a compressed file among the lines ends --every, and none of it is stored" {
    { users 1 50000 && seq 300000 | gzip -n; } >input
    fails 1 'input: binary data fills many lines' pfcli add --every 1000 -j 4 live.hyll input
    cmp <(pfcli merge live.hyll) <(users 1 50000 | pfcli add -)
    { users 1 50 && printf '\x16\x03\0\xfc%s\n' {1..20} && users 51 60; } >input
    pfcli add -q --every 1000 burst.hyll input
    counts burst.hyll 60
}

@test "a follower gives a warning while it runs, and only once" {
    start --every 0.05 -f 1 --where 1=wanted live.hyll
    users 1 20 | send
    eventually grep -q 'warning: --where' stderr
    users 21 40 | send
    ends_with 0
    same "$(wc -l <stderr)" 1
}

@test "--every stores no line that lacks its end, and -v says so" {
    printf 'a\nb\nc' >input
    [[ $(said pfcli add -v --every 1 file.hyll input) == *'input: the last line has no end'* ]]
    counts file.hyll 2
    pfcli add --every 1 pipe.hyll < <(cat input)
    counts pipe.hyll 2
}

@test "a standard error that nobody reads costs no save" {
    local every reader unread
    # Opening for writing waits for a reader, so one comes and goes.
    mkfifo pipe
    exec {reader}<>pipe
    exec {unread}>pipe
    exec {reader}<&-
    for every in '' 0.05; do
        printf 'x a\nshort\nx b\n' | env --default-signal=PIPE \
            pfcli add -v -f 2 ${every:+"--every=$every"} "live$every.hyll" 2>&"$unread"
        counts "live$every.hyll" 2
    done
}

@test "--every does not run on with options that skip everything" {
    start --every 0.05 --log live.hyll
    users 1 20 | send
    eventually grep -q '20 of 20 records are malformed' stderr
    ends_with 1
    start --every 0.05 -f 2 live.hyll
    users 1 20 | send
    eventually grep -q '20 of 20 records skipped' stderr
    ends_with 1
    [[ ! -e live.hyll ]]
}

@test "without --every, a signal saves nothing, says so, and ends add as it would any program" {
    local signal
    echo earlier | pfcli add dest.hyll
    for signal in INT TERM HUP; do
        start -j 3 dest.hyll
        users 1 400000 | send
        ends_with $((128 + $(kill -l "$signal"))) "$signal"
        same "$(<stderr)" 'pfcli: dest.hyll: interrupted; nothing was saved'
        counts dest.hyll 1
    done
}

@test "a signal that is ignored, as under nohup, stays ignored" {
    local every
    for every in '' 0.05; do
        ignored=HUP start ${every:+"--every=$every"} "live$every.hyll"
        send_blank_lines
        kill -HUP "$pid"
        send_blank_lines
        echo a | send
        ends_with 0
        counts "live$every.hyll" 1
    done
}
