#!/usr/bin/env bats
# Each system call of a save is made to fail, and to be the last, by strace's fault injection.

load ../support/helpers
load ../support/sketches

A=HYLLsAAAB
B=HYLLsAABC

# prepare DEST [COMMAND...]: `old` is the folder `out` before COMMAND, by default merge -o, saves
# `stream` in DEST, `new` is what it makes of it, and `trace` has its system calls.
prepare() {
    need_tracing
    dest=out/$1
    save=("${@:2}")
    (($# > 1)) || save=(merge -o)
    mkdir -p old
    traced -y
    mv out new
    list_calls
}

traced() {
    rm -rf out
    cp -R old out
    # On one thread, each call has the same number in every run.
    strace -o trace -e trace=%file,%desc "$@" pfcli "${save[@]}" "$dest" stream -j 1
}

one_old_file() {
    mkdir old
    printf %s $A >old/dest.hyll
    echo $B >stream
    prepare dest.hyll
}

one_new_file() {
    echo $B >stream
    prepare dest.hyll
}

# keys COUNT TEMPLATE [OLD]: the files of the first OLD keys exist, by default of one. Folders are
# saved in the order of their inodes, which differs from run to run. So calls keep their numbers
# only if all folders have a file, or none has.
keys() {
    local old=${3-1}
    ((old == 0)) || numbered_keys "$old" $A | pfcli merge -o "old/$2"
    numbered_keys "$1" $B >stream
    prepare "$2"
}

# file_with_keys DEST: of two files, if DEST has a {}, the first exists.
file_with_keys() {
    local add=(add -f 3 --by '1,2')
    mkdir old
    printf '%s\n' 'a kept 1' 'a both 2' | pfcli "${add[@]}" "old/$1"
    printf '%s\n' 'a both 3' 'a new 4' 'b new 5' >stream
    prepare "$1" "${add[@]}"
}

# Sets `calls` to NAME:when=NUMBER for each call from the first look at DEST. With {}, the last of
# each kind stands for all, and only long tests take those that neither lock, change nor sync.
# Renewals of the lock are left out, since only a slow run has them.
list_calls() {
    local sample=0
    [[ $dest != *{}* ]] || sample=1
    mapfile -t calls < <(awk -F '(' -v sample=$sample -v long="${PFCLI_LONG_TESTS-}" '
        { call = $1 ":when=" ++seen[$1] }
        /"out[\/"]/ && $1 != "execve" { started = 1 }
        sample && !long && !/^(mkdir|flock|write|fsync|syncfs|rename)|O_CREAT|"[.]", .*O_DIR/ {
            next
        }
        started && /^[a-z]/ && !/^(close\(1<|utimensat)/ {
            gsub(/[0-9]+|[{].*[}]|"HYLL[^"]*"|= .*/, "")
            last[sample ? $0 : call] = call
        }
        END { for (kind in last) print last[kind] }' trace | sort)
    ((${#calls[@]} > 5))
}

# Each file is whole: its old self, its new self, or still missing.
each_file_old_or_new() {
    sums() {
        (cd "$1" && find . -type f ! -name '.*' -exec cksum {} +)
    }
    [[ -e known ]] || { sums old && sums new; } >known
    same "$(sums out | grep -vxFf known)" ''
    same "$(diff -rq old out | grep '^Only in old')" ''
}

next_run_completes() {
    pfcli "${save[@]}" "$dest" stream
    diff -r new out
}

# fail_each ERRNO: the status tells the truth. What may fail unheeded is closing what was read, a
# stat that mkdir makes good, and reading the source or taking a further folder's lock, which are
# tried again. So may a mapping of memory, since malloc then grows the heap.
fail_each() {
    local call status
    for call in "${calls[@]}"; do
        echo "$call fails with $1"
        status=0
        traced -y -e "inject=$call:error=$1" 2>said || status=$?
        if ((status == 0)); then
            [[ ! -s said ]]
            # A look that fails before its folder is claimed is repeated under the claim.
            sed -n '/^flock/,/pfcli-lock/p' trace | grep -q INJECTED ||
                grep -qE '^(close|mmap.*MAP_ANONYMOUS|[a-z]*stat|f?statfs|flock|openat.*(O_DIRECTORY|pfcli-lock|"stream")|read\(.*/stream>|write.*pfcli-lock|linkat).*INJECTED' trace
            same "$(grep '^close(.*pfcli-new>.*INJECTED' trace)" ''
            diff -r new out
            continue
        fi
        same "$status $(head -c 7 said)" '1 pfcli: '
        same "$(find out -name '.*' ! -name '.pfcli-lock*')" ''
        grep -q 'pfcli-lock.*INJECTED' trace || same "$(find out -name '.pfcli-lock*')" ''
        if [[ $dest == *{}* ]]; then
            each_file_old_or_new
        elif grep -q 'saved, but ' said; then
            diff -r -x '.pfcli-lock*' new out
        else
            diff -r -x '.pfcli-lock*' old out
        fi
        next_run_completes
    done
}

kill_at_each() {
    local call
    for call in "${calls[@]}"; do
        echo "killed at $call"
        run -137 traced -e "inject=$call:signal=KILL"
        each_file_old_or_new
        next_run_completes
    done
}

# The steps that make a save durable, in order, with runs of one step shown once.
# Unlocking is not one of them.
steps() {
    sed -En '/pfcli-lock~/d
        s/^(flock|write|syncfs|mkdir|rename).*/\1/p
        s/^fsync.*pfcli-new>.*/sync-file/p
        s/^fsync.*/sync-folder/p' trace | uniq | paste -s -d ' '
}

@test "a save locks, writes, syncs, renames and syncs the folder, in that order" {
    one_old_file
    same "$(steps)" 'flock write sync-file rename sync-folder'
}

@test "many files share their syncs" {
    keys 100 '{}'
    same "$(steps)" 'flock write syncfs rename sync-folder'
    same "$(grep -cE '^(fsync|syncfs)' trace)" 2
}

@test "files in many folders share their syncs too" {
    keys 100 '{}/all'
    (ulimit -n 1024 && traced)
    same "$(grep -cE '^(fsync|syncfs)' trace)" 2
    diff -r new out
}

@test "a save touches only the files of its keys" {
    numbered_keys 100 $A | pfcli merge -o 'old/{}.hyll'
    printf '77\t%s\n' $B >stream
    prepare '{}.hyll'
    same "$(grep -oE '[0-9]+\.hyll|^getdents' trace | sort -u)" 77.hyll
}

@test "replacing a file: each call fails" {
    one_old_file
    fail_each EIO
}

@test "calls that a signal interrupts are repeated" {
    one_old_file
    local call
    for call in "${calls[@]}"; do
        [[ $call =~ ^(openat|read|write|fsync|flock): ]] || continue
        traced -e "inject=$call:error=EINTR"
        grep -q INJECTED trace
        diff -r new out
    done
}

@test "creating a file: each call fails" {
    one_new_file
    fail_each ENOSPC
}

@test "replacing a file: killed at each call" {
    one_old_file
    kill_at_each
}

@test "creating a file: killed at each call" {
    one_new_file
    kill_at_each
}

@test "files in new folders: calls fail, and are the last" {
    keys 2 '{}/all' 0
    fail_each ENOSPC
    kill_at_each
}

@test "new files that share their syncs: calls fail, and are the last" {
    keys 32 '{}/all' 0
    fail_each EIO
    kill_at_each
}

@test "old files that share their syncs: calls fail, and are the last" {
    keys 32 '{}/all' 32
    fail_each EIO
    kill_at_each
}

@test "a slow save renews its lock, and goes on if it cannot" {
    one_old_file
    traced -e inject=fsync:when=1:delay_exit=600ms -e inject=utimensat:error=EIO
    grep -q '^utimensat.*pfcli-lock.*INJECTED' trace
    diff -r new out
}

@test "a file with keys: the steps are the same, and each call fails" {
    file_with_keys dest.hyll
    same "$(steps)" 'flock write sync-file rename sync-folder'
    fail_each EIO
}

@test "a file with keys: killed at each call" {
    file_with_keys dest.hyll
    kill_at_each
}

@test "several files with keys: calls fail, and are the last" {
    file_with_keys '{}.hyll'
    fail_each ENOSPC
    kill_at_each
}

@test "a signal that comes once the writing has begun lets the save finish" {
    one_old_file
    traced -e inject=write:signal=TERM
    diff -r new out
}

@test "a folder that cannot be synced, or an owner that cannot be kept, is no failure" {
    one_old_file
    traced -e inject=fsync:when=2:error=EINVAL -e inject=fchown,fchmod:error=EPERM
    diff -r new out
}

@test "where two names share a temporary file, as when case is ignored, both are saved" {
    keys 2 '{}'
    local second_draft
    second_draft=$(grep ^openat trace | sed -n '/[.]2[.]pfcli-new/=')
    traced -e "inject=openat:when=$second_draft:error=EEXIST"
    same "$(steps | grep -o rename | wc -l)" 2
    diff -r new out
}

@test "a 10 GB file or an endless line is refused after a glance" {
    glance() (
        ulimit -v 100000
        timeout 60 pfcli "$@"
    )
    local start
    for start in '' HYLLs HYLLd 'HYLL\1' 'HYLL\0' 'key\t' "key\\t$A\\n"; do
        printf %b "$start" >huge
        truncate -s 10G huge
        fails 1 'huge: *sketch' glance count huge
        fails 1 'huge: *left as it is' glance merge -o huge <<<$A
        {
            fails 1 sketch glance count
            (($(awk '/^pos/ { print $2 }' /proc/self/fdinfo/0) < 2000000))
        } <huge
    done
    fails 1 'not a sketch' glance count <(yes | tr -d '\n')
}

@test "a union of a stream needs constant memory" {
    random_registers 1 5000 9 | encode ascii-dense >dense
    yes "$(<dense)" | head -n 10000 | (ulimit -v 40000 && pfcli count) >counted
    same "$(<counted)" "$(pfcli count dense)"
    (($(<counted) > 5000))
}

@test "a union is complete when no thread can start" {
    one_new_file
    { yes $A | head -n 400000 && echo $B; } >long
    without_threads() {
        strace -o trace -e inject=clone,clone3:error=EAGAIN pfcli count -j 2 "$@"
        grep -q INJECTED trace || echo no thread was tried
    }
    same "$(without_threads long)" 2
    mapfile -t names < <(yes stream | head -n 200)
    same "$(without_threads "${names[@]}" long)" 2
}
