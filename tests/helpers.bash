# Loaded by every test file: puts the built programs on PATH and runs each test in an empty folder.

bats_require_minimum_version 1.5.0

SOURCE=$(cd "${BASH_SOURCE[0]%/*}/.." && pwd)
BUILD=${PFCLI_BUILD:-$SOURCE}
PATH=$BUILD:$BUILD/tests/unit:$PATH

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# need COMMAND...: skips the test unless each is installed.
need() {
    local name
    for name; do
        command -v "$name" >/dev/null || skip "$name is not installed"
    done
}

need_tracing() {
    need strace
    strace -o /dev/null true || skip 'processes cannot be traced here'
}

# need_library NAME: skips the test unless `pfcli --version` lists NAME.
need_library() {
    pfcli --version | grep -qw "$1" || skip "built without $1"
}

# users FIRST LAST: prints user:FIRST to user:LAST.
users() {
    seq -f 'user:%.0f' "$1" "$2"
}

# same ACTUAL EXPECTED
same() {
    [[ $1 == "$2" ]] && return
    printf 'expected: %s\n     got: %s\n' "$2" "$1" >&2
    return 1
}

# fails STATUS GLOB COMMAND...: COMMAND exits with STATUS, prints no result, and says GLOB.
fails() {
    local expected=$1 glob=$2 status=0 said
    shift 2
    said=$("$@" 2>&1 >"$BATS_TEST_TMPDIR/.stdout") || status=$?
    # shellcheck disable=SC2053 # the pattern is meant as a glob
    [[ $status == "$expected" && $said == *$glob* && ! -s $BATS_TEST_TMPDIR/.stdout ]] && return
    printf 'expected status %s, no output and: %s\ngot status %s and: %s\n' \
        "$expected" "$glob" "$status" "$said" >&2
    head -c 200 "$BATS_TEST_TMPDIR/.stdout" >&2
    return 1
}

# eventually COMMAND...: retries COMMAND until it succeeds; gives up rather than hang.
eventually() {
    local _
    for _ in {1..1200}; do
        "$@" && return
        sleep 0.05
    done
    echo "never true: $*" >&2
    return 1
}

# Prints the name of each command.
commands() {
    pfcli --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'
}
