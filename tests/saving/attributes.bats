#!/usr/bin/env bats
# A save keeps a file's ACL and extended attributes, and opens it to nobody new.

load ../support/helpers


setup() {
    need setfacl getfacl setfattr getfattr
    cd "$BATS_TEST_TMPDIR" || return
    touch probe
    setfacl -m u:1234:r probe || skip 'this file system has no ACLs'
    rm probe
    echo a | pfcli add s.hyll
    [[ -s s.hyll ]]
}

acl_of() {
    getfacl -cnE "$1" | xargs
}

add_as_nobody() {
    [[ $EUID == 0 ]] || skip 'only root can act as another user'
    need setpriv
    cp "$BUILD/pfcli" .pfcli
    chmod 777 .
    echo b | setpriv --reuid "$NOBODY" --regid "$NOBODY" --clear-groups ./.pfcli add s.hyll
    same "$(pfcli count s.hyll)" 2
}

@test "a save keeps the file's ACL" {
    setfacl --set u::rw,u:1234:rw,g::-,g:77:r,m::r,o::- s.hyll
    echo b | pfcli add s.hyll
    same "$(pfcli count s.hyll)" 2
    same "$(acl_of s.hyll)" 'user::rw- user:1234:rw- group::--- group:77:r-- mask::r-- other::---'
}

@test "a save keeps extended attributes, empty and binary ones too" {
    setfattr -n user.empty s.hyll || skip 'this file system has no user attributes'
    setfattr -n user.binary -v 0x00ff000a s.hyll
    getfattr -d s.hyll >before
    echo b | pfcli add s.hyll
    same "$(pfcli count s.hyll)" 2
    getfattr -d s.hyll | cmp - before
}

@test "a folder's default ACL goes to new files only" {
    chmod 640 s.hyll
    setfacl -d -m u:1234:rw .
    printf 'b s\nb new\n' | pfcli add --allow-mixed -f 1 --by 2 '{}.hyll'
    same "$(pfcli count s.hyll)" 2
    same "$(acl_of s.hyll)" 'user::rw- group::r-- other::---'
    [[ $(acl_of new.hyll) == *user:1234:rw-* ]]
}

@test "a writer that the ACL lets in does not let its group in, nor shut the owner out" {
    setfacl --set u::rw,u:"$NOBODY":rw,g::r,o::- s.hyll
    add_as_nobody
    same "$(acl_of s.hyll)" \
        "user::rw- user:0:rw- user:$NOBODY:rw- group::--- group:0:r-- mask::rw- other::---"
}

@test "a group that cannot be kept does not pass its rights to the writer's" {
    chmod 664 s.hyll
    [[ $EUID != 0 ]] || chown "$NOBODY":0 s.hyll
    add_as_nobody
    same "$(stat -c '%a %g' s.hyll)" "644 $NOBODY"
}

@test "in a sticky folder, another user's dead lock is no obstacle" {
    [[ $EUID == 0 ]] || skip 'only root can act as another user'
    need setpriv
    cp "$BUILD/pfcli" .pfcli
    chmod 1777 .
    (umask 077 && touch .pfcli-lock)
    echo b | setpriv --reuid "$NOBODY" --regid "$NOBODY" --clear-groups ./.pfcli add own.hyll
    same "$(pfcli count own.hyll)" 1
    same "$(echo .pfcli-* .~*)" '.pfcli-lock .~*'
}

@test "an ACL with an ID that the user namespace lacks is named, and nothing changes" {
    unshare --map-root-user true || skip 'no user namespace can be made here'
    echo b >input
    local entry before
    for entry in u:1234:rw u:1234:- g:1234:-; do
        setfacl --set "u::rw,g::r,o::r,$entry" s.hyll
        before=$(acl_of s.hyll)
        fails 1 's.hyll: cannot keep its ACL*not mapped in this user namespace' \
            unshare --map-root-user pfcli add s.hyll input
        same "$(acl_of s.hyll) $(pfcli count s.hyll)" "$before 1"
        same "$(find . -name '*pfcli*')" ''
    done
}

# add_in_namespace: adds to s.hyll as the root of a user namespace that maps IDs 0 and 65534.
add_in_namespace() {
    local pid map
    rm -f ready go && mkfifo ready go
    unshare --user sh -c 'echo >ready && read -r _ <go && exec pfcli add s.hyll input' 3>&- &
    pid=$!
    read -r _ <ready
    printf '%s\n' '0 0 1' '65534 65534 1' >map
    for map in uid_map gid_map; do
        cat map >"/proc/$pid/$map"
    done
    echo >go
    wait "$pid"
}

@test "a file whose owner or group is unmapped does not pass to the ID that stands in for it" {
    ((EUID == 0)) || skip 'only root can map other IDs'
    unshare --map-root-user true || skip 'no user namespace can be made here'
    local before mode after count=1
    while read -r before mode after; do
        chown "$before" s.hyll
        chmod "$mode" s.hyll
        echo "$before" >input
        add_in_namespace
        same "$(stat -c '%u:%g %a' s.hyll) $(pfcli count s.hyll)" "$after $((++count))"
    done <<'END'
1234:1234 666 0:0 666
1234:0 660 0:0 660
0:1234 660 0:0 600
65534:65534 640 65534:65534 640
END
}

@test "a umask that closes new folders does not keep a save from unlocking" {
    umask 177
    if ((EUID == 0)); then
        chmod 666 s.hyll
        (umask 022 && cp "$BUILD/pfcli" .pfcli)
        add_as_nobody
    else
        echo b | pfcli add s.hyll
    fi
    same "$(pfcli count s.hyll) $(echo .pfcli-*)" '2 .pfcli-*'
}
