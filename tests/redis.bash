# Gives each test a Redis server of its own, on a Unix socket in the test's folder.

redis() {
    redis-cli -s "$REDIS_SOCKET" "$@"
}

redis_answers() {
    [[ $(redis PING 2>&1) == PONG ]]
}

setup() {
    need redis-server redis-cli
    cd "$BATS_TEST_TMPDIR" || return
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
