#!/usr/bin/env bats
# Files that change or fail while they are read. strace stops pfcli after its first read.

load helpers
load reading

# meanwhile SCRIPT: adds `input` to dest.hyll, and runs SCRIPT in the middle.
meanwhile() {
    need_tracing
    rm -f trace dest.hyll
    strace -f -o trace -P "$PWD/input" -e trace=read -e inject=read:signal=STOP:when=1 \
        pfcli add -j 3 dest.hyll input &
    eventually grep -qs 'stopped by SIGSTOP' trace
    eval "$1"
    kill -CONT "$(awk '{ print $1; exit }' trace)"
    wait $!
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

@test "a read that fails is an error, and one that is interrupted is repeated" {
    local call
    need_tracing
    users 0 999999 >input
    for call in read pread64; do
        local traced=(strace -f -o trace -P "$PWD/input" -e "trace=$call")
        fails 1 'input: cannot read: Input/output error' \
            "${traced[@]}" -e "inject=$call:error=EIO:when=2" pfcli add -j 3 dest.hyll input
        [[ ! -e dest.hyll ]]
        same "$("${traced[@]}" -e "inject=$call:error=EINTR:when=1+2" pfcli distinct input)" 999674
    done
}
