#!/usr/bin/env bats
# Standard streams that are closed, full or broken, and the bare world of cron.

load ../support/helpers

PRINTING=('--help' '--version' 'count --help' 'add - input' 'distinct input' 'count a.hyll'
    'merge a.hyll' 'inspect a.hyll' 'inspect --registers a.hyll' 'compare a.hyll a.hyll'
    'distinct -f 1 --by 1 input' 'count --each --report=json a.hyll')

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    users 1 20000 >input
    pfcli add a.hyll input
}

# redirected REDIRECTION ARGUMENTS: runs pfcli in a shell of its own, since bats needs its streams.
redirected() {
    bash -c "exec pfcli $2 $1"
}

@test "a full standard output is a failure" {
    [[ -w /dev/full ]] || skip 'this system has no /dev/full'
    local arguments
    for arguments in "${PRINTING[@]}"; do
        fails 1 'pfcli: standard output: *No space left' redirected '>/dev/full' "$arguments"
    done
}

@test "a closed standard output is a failure" {
    local arguments
    for arguments in "${PRINTING[@]}"; do
        fails 1 'pfcli: standard output: ' redirected '>&-' "$arguments"
    done
}

@test "a closed standard input is a failure, not an empty input" {
    local arguments
    for arguments in 'add new.hyll' distinct count merge inspect 'compare - a.hyll' \
        'count --files0-from -'; do
        fails 1 'pfcli: standard input: cannot read' redirected '<&-' "$arguments"
    done
    [[ ! -e new.hyll ]]
}

@test "commands that need no standard stream work with all three closed" {
    redirected '<&- >&- 2>&-' 'add -v added.hyll input'
    cmp a.hyll added.hyll
    redirected '<&- >&- 2>&-' 'merge -o merged.hyll a.hyll'
    cmp a.hyll merged.hyll
}

@test "a reader that leaves ends pfcli quietly, or is reported if SIGPIPE is ignored" {
    local rows='pfcli distinct -f 1 --by 1 input | true'
    run -141 env --default-signal=PIPE bash -o pipefail -c "$rows"
    same "$output" ''
    fails 1 'standard output: *Broken pipe' env --ignore-signal=PIPE bash -o pipefail -c "$rows"
}

@test "a command that fails after good operands prints no result" {
    local arguments
    for arguments in count 'count --each' 'count --cumulative' merge inspect \
        'inspect --registers' compare; do
        fails 1 'pfcli: missing: ' redirected '' "$arguments a.hyll missing"
    done
    fails 1 'pfcli: missing: ' pfcli distinct input missing
    fails 1 'pfcli: missing: ' pfcli add - input missing
}

@test "in an empty environment, success is silent and the results are the same" {
    local bare=(checked env -i "$BUILD/pfcli")
    same "$("${bare[@]}" add cron.hyll input 2>&1 </dev/null)" ''
    same "$("${bare[@]}" merge -o copy.hyll cron.hyll 2>&1 </dev/null)" ''
    cmp a.hyll copy.hyll
    same "$("${bare[@]}" count copy.hyll 2>&1)" "$(pfcli count a.hyll)"
    same "$("${bare[@]}" inspect a.hyll 2>&1)" "$(LC_ALL=C COLUMNS=80 pfcli inspect a.hyll)"
}
