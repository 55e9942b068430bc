# Loaded by every test file: puts the built programs on PATH and runs each test in an empty folder.

bats_require_minimum_version 1.5.0

SOURCE=$(cd "${BASH_SOURCE[0]%/*}/../.." && pwd)
BUILD=${PFCLI_BUILD:-$SOURCE}
PATH=$BUILD:$BUILD/tests/unit:$PATH

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# flunk MESSAGE: the test will fail, even if this is a substitution, a pipeline or a background job.
flunk() {
    echo "$1" >>"$BATS_TEST_TMPDIR.flunked"
    return 1
}

exit_if_flunked() {
    [[ -e $BATS_TEST_TMPDIR.flunked ]] || return 0
    cat "$BATS_TEST_TMPDIR.flunked" >&2
    exit 1
}
# Not in teardown, which a test file may replace.
trap '[[ ${FUNCNAME-} != "${BATS_TEST_NAME:-none}" ]] || exit_if_flunked' RETURN

# checked COMMAND...: a failure fails the test even in a subshell, whose status is easily dropped.
# It is left to the caller under `fails`, `run` and `eventually`, and when a reader left early.
checked() {
    local status=0
    "$@" || status=$?
    if ((status != 0 && status != 128 + 13 && BASHPID != $$)); then
        [[ " ${FUNCNAME[*]} " =~ \ (fails|run|eventually)\  ]] || flunk "status $status from: $*"
    fi
    return "$status"
}

# Write `env pfcli` to look at the status yourself in a subshell, or for $! to be pfcli's own PID.
pfcli() {
    checked command pfcli "$@"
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

# has_library NAME: whether configure found the library that `pfcli --version` calls NAME.
has_library() {
    local -A macros=([zstd]=ZSTD [xz]=LZMA [bzip2]=BZ2 [pcre2]=PCRE2 [libsodium]=SODIUM)
    grep -qx "#define HAVE_${macros[$1]:?no such library} 1" "$BUILD/config.h"
}

need_library() {
    has_library "$1" || skip "built without $1"
}

# users FIRST LAST: prints user:FIRST to user:LAST.
users() {
    seq -f 'user:%.0f' "$1" "$2"
}

# at_once FORMAT [ARGUMENT...]: a short printf in one write, so that no save of --every comes between
# its lines. The shell's own printf writes each line by itself.
at_once() {
    env printf "$@"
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

# Under .ci/stub: whether this test has run the pfcli that does nothing.
has_run_the_stub() {
    [[ ${PFCLI_STUB_CALLERS-} ]] && grep -qxF "$BATS_TEST_TMPDIR" "$PFCLI_STUB_CALLERS"
}

# eventually COMMAND...: retries COMMAND until it succeeds; gives up rather than hang.
eventually() {
    local try
    for try in {1..1200}; do
        "$@" && return
        ((try >= 10)) && has_run_the_stub && break
        sleep 0.05
    done
    echo "never true: $*" >&2
    return 1
}

# some: copies its input, and fails the test if there is none. For the rows of a loop.
some() {
    grep -a '' || flunk "no rows in ${FUNCNAME[1]}"
}

# Prints the name of each command.
commands() {
    pfcli --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p' | some
}

NOBODY=65534

# Permissions do not bind root, so root hands the folder, and a copy of pfcli, to another user.
prepare_user() {
    cp "$BUILD/pfcli" .pfcli
    [[ $EUID == 0 ]] || return 0
    need setpriv
    chown -R $NOBODY:$NOBODY .
}

pfcli_as_user() {
    local become=()
    [[ $EUID != 0 ]] || become=(setpriv --reuid "$NOBODY" --regid "$NOBODY" --groups 100)
    "${become[@]}" ./.pfcli "$@"
}
