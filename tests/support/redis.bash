# A Redis server of the test's own, on a Unix socket in its folder.

redis() {
    redis-cli -s "$REDIS_SOCKET" "$@"
}

redis_answers() {
    [[ $(redis PING 2>&1) == PONG ]]
}

redis_start() {
    need redis-server redis-cli
    REDIS_SOCKET=$BATS_TEST_TMPDIR/.redis
    redis-server --port 0 --unixsocket "$REDIS_SOCKET" --save '' >/dev/null 3>&- &
    redis_pid=$!
    eventually redis_answers
}

teardown() {
    [[ ${redis_pid-} ]] || return 0
    kill "$redis_pid"
    wait "$redis_pid"
}
