#!/usr/bin/env bats
# The Redis recipes in samples/, against a real cluster of two nodes on loopback.

load ../support/helpers

# node NUMBER ARGUMENT...
node() {
    redis-cli -e -h 127.0.0.1 -p "${ports[$1]}" "${@:2}"
}

is_whole() {
    [[ $(node "$1" CLUSTER INFO) == *cluster_state:ok* ]]
}

setup() {
    need redis-server redis-cli python3
    cd "$BATS_TEST_TMPDIR" || return
    # Two free ports for clients, and two on which the nodes talk to each other.
    read -r -a ports < <(python3 -c 'import socket
held = [socket.create_server(("127.0.0.1", 0)) for _ in range(4)]
ports = [each.getsockname()[1] for each in held]
for each in held: each.close()
print(*ports)')
    local number
    for number in 0 1; do
        redis-server --bind 127.0.0.1 --port "${ports[number]}" --save '' --cluster-enabled yes \
            --cluster-port "${ports[number + 2]}" --cluster-config-file "$number.conf" \
            >/dev/null 3>&- &
        servers+=($!)
        eventually node "$number" PING
        node "$number" CLUSTER ADDSLOTSRANGE $((number * 8192)) $((number * 8192 + 8191))
    done
    node 0 CLUSTER MEET 127.0.0.1 "${ports[1]}" "${ports[3]}"
    eventually is_whole 0
    eventually is_whole 1
}

teardown() {
    [[ ${servers-} ]] || return 0
    kill "${servers[@]}"
    wait "${servers[@]}"
}

@test "redis-load and redis-backup take any key through any node of a cluster" {
    local key number keys=(visitors '{site}:visitors' 'a{b}{c}' 'a{b' 'a}b' 'a{}{b}' 'a}{b' '')
    users 1 5000 | pfcli add expected.hyll
    for key in "${keys[@]}"; do
        for number in 0 1; do
            users $((number * 2500 + 1)) $((number * 2500 + 2500)) | pfcli add - |
                "$SOURCE/samples/redis-load" "$key" -h 127.0.0.1 -p "${ports[number]}"
        done
        for number in 0 1; do
            "$SOURCE/samples/redis-backup" "$key" backup.hyll -h 127.0.0.1 -p "${ports[number]}"
            cmp <(pfcli merge --format ascii expected.hyll) \
                <(pfcli merge --format ascii backup.hyll)
            rm backup.hyll
        done
    done
    same $(($(node 0 DBSIZE) + $(node 1 DBSIZE))) "${#keys[@]}"

    node 0 -c SET text hello
    for number in 0 1; do
        fails 1 WRONGTYPE "$SOURCE/samples/redis-load" text -h 127.0.0.1 -p "${ports[number]}" \
            <expected.hyll
    done
}
