# For the tests of what add and distinct read.

# Prints the kernels that this CPU runs.
kernels() {
    local name
    for name in scalar avx2 avx512 neon; do
        PFCLI_KERNEL=$name env pfcli distinct /dev/null &>/dev/null && echo "$name"
    done | some
}

# generate NAME ARGUMENT...: runs tests/support/NAME.py.
generate() {
    need python3
    python3 -B "$SOURCE/tests/support/$1.py" "${@:2}"
}

# sketch_of [-z]: the ascii sketch of the input's lines, untrimmed, made without pfcli.
sketch_of() {
    generate sketch_of "$@"
}

# gives EXPECTED ARGUMENT...: with every kernel, `add -` prints, as ascii, what the file
# EXPECTED holds.
gives() {
    local kernel
    grep -q HYLL "$1" || flunk "$1 holds no sketch"
    for kernel in ${KERNELS:=$(kernels)}; do
        PFCLI_KERNEL=$kernel pfcli add -q --format=ascii - "${@:2}" >.actual &&
            cmp .actual "$1" && continue
        echo "with $kernel: pfcli add - ${*:2}" >&2
        diff -a "$1" .actual | head -n 6 | cut -c 1-200 >&2
        return 1
    done
}

# given FORMAT [ARGUMENT...]: printf to the file `input`.
given() {
    # shellcheck disable=SC2059 # the caller's format
    printf -- "$@" >input
}

# finds OPTION... -- ELEMENT...: the file `input` has just these elements.
finds() {
    local options=()
    while [[ $1 != -- ]]; do
        options+=("$1")
        shift
    done
    shift
    sketch_of -z < <([[ $# == 0 ]] || printf '%s\0' "$@") >.expected
    gives .expected "${options[@]}" input
}

# table ARGUMENT...: what distinct prints, on one line, with = for TAB.
table() {
    pfcli distinct -q "$@" | tr '\t' = | paste -s -d ' '
}

# refuses GLOB ARGUMENT...: add fails, says GLOB, and leaves DEST as it was.
refuses() {
    echo earlier | pfcli add --format=ascii .dest.hyll
    cp .dest.hyll .dest.before
    fails 1 "$1" pfcli add .dest.hyll "${@:2}" && cmp .dest.hyll .dest.before
}

# said COMMAND...: what a command that succeeds prints on stderr.
said() {
    { checked "$@" >/dev/null; } 2>&1
}

# repeat COUNT CHARACTER: the character may be an escape of tr.
repeat() {
    head -c "$1" /dev/zero | tr '\0' "$2"
}
