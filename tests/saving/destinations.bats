#!/usr/bin/env bats
# What may be a DEST, and what a save leaves of it.

load ../support/helpers
load ../support/sketches

A=HYLLsAAAB
B=HYLLsAABC
BOTH=HYLLsAAABAABC
@test "DEST is made also from empty input, with the umask's mode" {
    umask 027
    pfcli add new.hyll </dev/null
    holds_tagged new.hyll HYLLs
    same "$(stat -c %a new.hyll)" 640
}

@test "DEST is checked before any input is read" {
    echo 'a log line' >access.log
    local dest
    for dest in access.log missing/new.hyll access.log/new.hyll; do
        {
            fails 1 "$dest: " pfcli add $dest
            fails 1 "$dest: " pfcli merge -o $dest
            same "$(cat)" $A
        } <<<$A
    done
    holds access.log $'a log line\n'
}

@test "an empty file is a new sketch only if its name ends in .hyll" {
    : >access.log
    : >new.hyll
    fails 1 'access.log: not a sketch: *ends in .hyll' pfcli add access.log <<<element
    holds access.log ''
    pfcli merge -o new.hyll <<<$A
    holds_tagged new.hyll $A
}

@test "a DEST that holds a stream is refused" {
    local stream
    for stream in $A$B $A$'\n'$B $'key\t'$A$'\n'; do
        printf %s "$stream" >dest.hyll
        fails 1 'dest.hyll: a stream of sketches' pfcli merge -o dest.hyll <<<$A
        holds dest.hyll "$stream"
    done
    random_registers 1 5000 9 | encode ascii-dense >dense
    cat dense{,,,,,} >dest.hyll
    fails 1 'dest.hyll: a stream of sketches' pfcli merge -o dest.hyll <<<$A
}

@test "a DEST that ends in a newline is accepted, and loses it" {
    echo $A >dest.hyll
    pfcli merge -o dest.hyll <<<$B
    holds dest.hyll $BOTH
}

@test "a folder, FIFO, device or pipe is no DEST" {
    mkdir folder
    mkfifo fifo
    ln -s /dev/null device
    fails 1 'folder: a folder' pfcli merge -o folder <<<$A
    fails 1 'folder/: a folder' pfcli merge -o folder/ <<<$A
    fails 1 'fifo: not a regular file' pfcli merge -o fifo <<<$A
    fails 1 'device: not a regular file' pfcli merge -o device <<<$A
    fails 1 'not a regular file; for standard output, write -' pfcli merge -o >(cat) <<<$A
    [[ -p fifo && -L device && -z $(files_in folder) ]]
}

@test "if the bytes would not change, nothing is written" {
    mkdir folder
    printf %s $BOTH >folder/dest.hyll
    touch -d @0 folder
    local before
    before=$(snapshot folder)
    pfcli merge -o folder/dest.hyll <<<$A
    pfcli merge -o folder/dest.hyll --replace <<<$BOTH
    same "$(snapshot folder) $(stat -c %Y folder)" "$before 0"
    pfcli merge -o folder/dest.hyll --replace <<<$A
    [[ $(snapshot folder) != "$before" ]]
}

@test "the mode survives, whatever the umask" {
    printf %s $A >dest.hyll
    chmod 664 dest.hyll
    umask 077
    pfcli merge -o dest.hyll <<<$B
    same "$(stat -c '%a %s' dest.hyll)" '664 13'
}

@test "owner and group survive where that is permitted" {
    [[ $EUID == 0 ]] || skip 'only root can make files of other users'
    prepare_user
    printf %s $A | tee by-root by-member by-stranger
    chmod 666 by-*
    chown 1:100 by-root by-member
    chown 1:1 by-stranger
    pfcli merge -o by-root <<<$B
    pfcli_as_user merge -o by-member <<<$B
    pfcli_as_user merge -o by-stranger <<<$B
    same "$(stat -c '%u:%g %a %s' by-root by-member by-stranger)" \
        "$(printf '%s 666 13\n' 1:100 "$NOBODY":100 "$NOBODY":"$NOBODY")"
}

@test "a symlink stays one, and its target is made or replaced" {
    mkdir links files
    ln -s ../files/real.hyll links/relative
    ln -s "$PWD/links/relative" absolute
    pfcli merge -o absolute <<<$A
    holds_tagged files/real.hyll $A
    pfcli merge -o links/relative <<<$B
    holds_tagged files/real.hyll $BOTH
    [[ -L absolute && -L links/relative ]]
    same "$(files_in links) $(files_in files)" 'relative real.hyll'
}

@test "a symlink that loops, or leads into a missing folder, is refused" {
    ln -s loop loop
    ln -s missing/file astray
    fails 1 'loop: cannot open: Too many levels' pfcli merge -o loop <<<$A
    fails 1 'astray: cannot write in its folder: No such file' pfcli merge -o astray <<<$A
    [[ -L loop && -L astray && ! -e missing ]]
}

@test "a read-only file is refused, even to root" {
    printf %s $A >dest.hyll
    chmod 444 dest.hyll
    prepare_user
    fails 1 'dest.hyll: read-only' pfcli merge -o dest.hyll <<<$B
    fails 1 'dest.hyll: read-only' pfcli_as_user merge -o dest.hyll <<<$B
    chmod 464 dest.hyll
    fails 1 'dest.hyll: cannot write: Permission denied' pfcli_as_user merge -o dest.hyll <<<$B
    holds dest.hyll $A
}

@test "a read-only folder is refused, though its sketches can be counted" {
    mkdir folder
    printf %s $A >folder/old.hyll
    prepare_user
    chmod 555 folder
    local dest
    for dest in old.hyll new.hyll '{}.hyll' 'new/{}/all.hyll'; do
        fails 1 'cannot write in its folder: Permission denied' \
            pfcli_as_user merge -o "folder/$dest" </dev/null
    done
    same "$(pfcli_as_user count folder/old.hyll)" 1
    chmod 755 folder
    same "$(files_in folder)" old.hyll
}

@test "a name of the greatest length can be saved" {
    local name
    printf -v name %0255d 0
    mkdir folder
    pfcli merge -o "folder/$name" <<<$A
    pfcli merge -o "folder/$name" <<<$B
    holds_tagged "folder/$name" $BOTH
    same "$(files_in folder)" "$name"
}

@test "a file size limit cuts a write short, and DEST stays as it was" {
    random_registers 1 5000 9 | encode ascii-dense >dense
    mkdir folder
    printf %s $A >folder/dest.hyll
    fails 1 'folder/dest.hyll: cannot write: File too large' \
        bash -c 'ulimit -f 8 && exec pfcli merge -o folder/dest.hyll dense'
    holds folder/dest.hyll $A
    same "$(files_in folder)" dest.hyll
}

@test "six descriptors are enough for any number of files and folders" {
    need prlimit
    limited() {
        prlimit --nofile="$1" pfcli "${@:2}" 3>&- 4>&- 5>&-
    }
    numbered_keys 100 $A >stream
    limited 6 merge -o 'flat/{}.hyll' stream
    limited 6 merge -o 'deep/{}/all.hyll' stream
    same "$(limited 6 count --each flat/* deep/*/* | grep -c '1$')" 200
    same "$(limited 4 count flat/* deep/*/*)" 1
    fails 1 'flat/1.hyll: cannot *: Too many open files' limited 4 merge -o flat/1.hyll <<<$B
    same "$(<flat/1.hyll)" "$(named '' $A)"
}
