#!/usr/bin/env bats
# Files that another process has open, and whose last line may be half written.

load ../support/helpers
load ../support/reading

# adds EXPECTED ARGUMENT...: add stores this many elements.
adds() {
    same "$(pfcli add - "${@:2}" | pfcli count)" "$1"
}

need_leases() {
    [[ $(uname) == Linux ]] || skip 'only Linux has leases'
}

@test "a last line with no end waits until the writer has closed the file" {
    need_leases
    local log
    exec {log}>input
    printf 'a\nb\nc' >&"$log"
    adds 2 input
    adds 2 <input
    adds 2 --raw input
    adds 1 --csv -f a input
    same "$(pfcli distinct input 2>&1)" 2
    [[ $(said pfcli distinct -v input) == *'input: the last line has no end'*'open for writing'* ]]
    exec {log}>&-
    adds 3 input
    adds 3 <input
    [[ $(said pfcli distinct -v input) != *'no end'* ]]
}

@test "a half-written header is no error" {
    need_leases
    local log
    exec {log}>input
    printf 'id,us' >&"$log"
    adds 0 --csv -f user input
}

@test "a writer that flushes whole buffers adds no fragments" {
    need_leases
    local feed size
    mkfifo feed
    # In this order, `input` exists by the time that the FIFO is open.
    grep '' >input <feed 3>&- &
    local writer=$!
    exec {feed}>feed
    is_longer() { (($(wc -c <input) > $1)); }
    for _ in {1..20}; do
        size=$(wc -c <input)
        for _ in {1..8}; do seq -f 'someone-%03.0f@example.org' 200; done >&"$feed"
        eventually is_longer "$size"
        pfcli add dest.hyll input
    done
    exec {feed}>&-
    wait "$writer"
    pfcli merge --format=ascii dest.hyll | cmp - <(sketch_of <input)
}

@test "another user's fresh file loses its unended line to add, with a warning" {
    need setpriv
    ((EUID == 0)) || skip 'only root can give a file away'
    local unprivileged=(setpriv --bounding-set=-lease pfcli)
    printf 'a\nb\nc' >input
    chown nobody input
    same "$("${unprivileged[@]}" add - input 2>stderr | pfcli count)" 2
    grep -q 'warning: input: the last line has no end' stderr
    same "$(said "${unprivileged[@]}" add -q - input)" ''
    same "$("${unprivileged[@]}" distinct input 2>&1)" 3
    touch -d '25 hours ago' input
    same "$("${unprivileged[@]}" add - input 2>&1 | pfcli count)" 3
    echo >>input
    same "$("${unprivileged[@]}" add - input 2>&1 | pfcli count)" 3
}

@test "a nameless temporary file on standard input counts whole" {
    local temporary
    printf 'a\nb\nc' >input
    exec {temporary}<>input
    rm input
    adds 3 <&"$temporary"
}

@test "a file on which a server holds a lease is read once it lets go" {
    need_leases
    need python3
    users 1 3 >input
    python3 -c '
import fcntl, os, signal, subprocess
held = os.open("input", os.O_RDONLY)
signal.signal(signal.SIGIO, lambda *_: fcntl.fcntl(held, fcntl.F_SETLEASE, fcntl.F_UNLCK))
fcntl.fcntl(held, fcntl.F_SETLEASE, fcntl.F_WRLCK)
subprocess.run(["pfcli", "distinct", "input"], check=True)' >count
    same "$(<count)" 3
}
