#!/usr/bin/env bats
# Files that change or fail while they are read. strace stops pfcli after its first read.

load ../support/helpers
load ../support/reading

# meanwhile SCRIPT [FILE...]: adds `input` and the files to dest.hyll, and runs SCRIPT in the middle.
meanwhile() {
    need_tracing
    rm -f trace dest.hyll
    strace -f -o trace -P "$PWD/input" -e trace=read -e inject=read:signal=STOP:when=1 \
        ${limit:+prlimit "--nofile=$limit"} pfcli add -j "${threads-3}" dest.hyll input "${@:2}" &
    local tracer=$!
    eventually grep -qs 'stopped by SIGSTOP' trace
    eval "$1"
    kill -CONT "$(awk '{ print $1; exit }' trace)"
    wait "$tracer"
}

@test "if a file grows, its unfinished last line is left for the next run" {
    local count
    for count in 5 300000; do
        { users 1 "$count" && printf user:half; } >input
        meanwhile 'printf way >>input'
        cmp <(pfcli merge dest.hyll) <(users 1 "$count" | pfcli add -)
    done
}

@test "if a file shrinks, nothing is saved" {
    local count size
    for count in 5 300000; do
        for size in 0 -1; do
            users 1 "$count" >input
            fails 1 'input: the file shrank' meanwhile "truncate -s $size input"
            [[ ! -e dest.hyll ]]
        done
    done
}

@test "a file that is rotated away is read to its end" {
    users 1 300000 >input
    meanwhile 'mv input input.1 && echo other >input'
    cmp <(pfcli merge dest.hyll) <(pfcli add - input.1)
}

# rotate DIRECTIVE...: has logrotate turn `input` over.
rotate() {
    printf '%s\n' "$PWD/input {" 'rotate 2000' "$@" '}' >rotate.conf
    chmod 644 rotate.conf
    logrotate -f -s rotate.state rotate.conf
}

@test "rotation during a run skips no file" {
    need logrotate
    users 1 1000 >input
    users 1001 2000 >input.1
    users 2001 3000 >input.2
    pfcli add - input* >expected
    threads=1 meanwhile 'rotate create compress' input.1 input.2
    cmp <(pfcli merge dest.hyll) expected
}

@test "past the limit on open files, rotation is an error" {
    need prlimit
    users 1 100 | split -l 1 -d -a 2 - input.
    echo a >input
    limit=64 threads=1 fails 1 'input.99: the file was replaced' \
        meanwhile 'mv input.99 old && echo c >input.99' input.*
    [[ ! -e dest.hyll ]]
    pfcli add - input* >expected
    limit=64:1024 threads=1 meanwhile 'mv input.98 input.99' input.*
    cmp <(pfcli merge dest.hyll) expected
}

@test "copytruncate is noticed even if the size comes straight back" {
    need logrotate
    local log
    exec {log}>input
    # The second time, the file starts with a hole.
    for _ in 1 2; do
        users 1 300000 >&"$log"
        fails 1 'input: the file was truncated' meanwhile "rotate copytruncate; echo new >&$log"
        [[ ! -e dest.hyll ]]
    done
    users 1 300000 >input
    fails 1 'input: the file was truncated' meanwhile 'rotate copytruncate; users 2 400000 >>input'
}

@test "a file that is truncated before its turn is an error" {
    echo a >input
    users 1 5 >later
    threads=1 fails 1 'later: the file shrank' meanwhile 'echo b >later' later
}

@test "a writer that comes during the lease does not end the run" {
    need_tracing
    printf 'user:1\nuser:' >input
    strace -f -o trace -P "$PWD/input" -e trace=fcntl -e inject=fcntl:signal=STOP:when=2 \
        pfcli add dest.hyll input &
    local tracer=$!
    eventually grep -qs 'stopped by SIGSTOP' trace
    grep -q 'F_SETLEASE, F_RDLCK) *= 0' trace || skip 'there are no leases here'
    run -1 dd if=/dev/null of=input oflag=nonblock conv=notrunc
    kill -CONT "$(awk '{ print $1; exit }' trace)"
    wait "$tracer"
    grep -q SIGIO trace
}

@test "a read that fails is an error, and one that is interrupted is repeated" {
    local call
    need_tracing
    users 0 999999 >input
    for call in read pread64; do
        local traced=(strace -f -o trace -P "$PWD/input" -e "trace=$call")
        fails 1 'input: cannot read: Input/output error' \
            "${traced[@]}" -e "inject=$call:error=EIO:when=2" pfcli add -j 3 dest.hyll input
        [[ ! -e dest.hyll ]]
        same "$("${traced[@]}" -e "inject=$call:error=EINTR:when=1+2" \
            pfcli distinct --precision=14 input)" 999674
    done
}
