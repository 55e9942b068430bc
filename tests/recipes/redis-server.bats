#!/usr/bin/env bats
# The Redis recipes in samples/, against a real server.

load ../support/helpers
load ../support/reading
load ../support/redis

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    redis_start
}

backup() {
    "$SOURCE/samples/redis-backup" "$@" -s "$REDIS_SOCKET"
}

load_into() {
    "$SOURCE/samples/redis-load" "$1" -s "$REDIS_SOCKET"
}

# pfadd KEY FIRST LAST
pfadd() {
    users "$2" "$3" | xargs redis-cli -s "$REDIS_SOCKET" PFADD "$1" >/dev/null
}

@test "redis-backup folds a key into a file, sparse or dense" {
    local key="-it's a \$key" last
    for last in 100 20000; do
        pfadd "$key" 1 "$last"
        backup "$key" "my backup.hyll"
        users 1 "$last" | sketch_of >expected
        pfcli merge --format ascii "my backup.hyll" | cmp expected -
    done
}

@test "redis-backup leaves the file alone when the key is missing or no sketch" {
    users 1 10 | pfcli add backup.hyll
    cp backup.hyll before
    redis SET text hello
    redis LPUSH list hello
    local key
    for key in missing text list; do
        fails 1 'pfcli: standard input' backup "$key" backup.hyll
    done
    cmp before backup.hyll
}

@test "redis-load adds to what the live key holds, as PFADD would" {
    local key="-it's a \$key" last
    pfadd "$key" 1 50
    for last in 100 20000; do
        users 40 "$last" | pfcli add - | load_into "$key"
        pfadd expected 1 "$last"
        same "$(redis PFDEBUG GETREG "$key")" "$(redis PFDEBUG GETREG expected)"
    done
    same "$(redis DBSIZE)" 2
}

@test "redis-load takes a key with braces on a server that is no cluster" {
    users 1 10 | pfcli add - | load_into 'a}b'
    same "$(redis PFCOUNT 'a}b')" 10
}

@test "redis-load leaves the live key alone when pfcli fails" {
    pfadd live 1 50
    redis GET live >before
    env pfcli add - missing.log | fails 1 'pfcli: standard input' load_into live
    echo HYLLd123 | fails 1 'pfcli: standard input' load_into live
    redis GET live | cmp before -
    same "$(redis DBSIZE)" 1
}

@test "redis-load fails and clears up when the live key is no sketch" {
    redis SET live hello
    users 1 10 | pfcli add sound.hyll
    fails 1 WRONGTYPE load_into live <sound.hyll
    same "$(redis GET live)" hello
    same "$(redis DBSIZE)" 1
}
