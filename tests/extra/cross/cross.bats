#!/usr/bin/env bats
# NEON, big-endian, 32-bit and AVX-512 builds, under emulation, against the native one.
# Run by `make check-cross`.

load ../../support/helpers

SAMPLES=$SOURCE/samples

# emulated CPU KERNEL PROGRAM ARGUMENT...
emulated() {
    PFCLI_KERNEL=$2 "qemu-${1/i686/i386}" "$BUILD/build/$1/$3" "${@:4}"
}

# tests/extra/cross/build-simde builds nothing for other CPUs.
has_simde() {
    [[ $(uname -m) == x86_64 ]]
}

# agree ARGUMENT...: pfcli prints the same bytes on every CPU.
agree() {
    pfcli "$@" >native
    [[ -s native ]]
    emulated aarch64 neon pfcli "$@" >arm
    cmp native arm
    emulated s390x scalar pfcli "$@" >big-endian
    cmp native big-endian
    emulated i686 scalar pfcli "$@" >32-bit
    cmp native 32-bit
    has_simde || return 0
    PFCLI_KERNEL=avx512 "$BUILD/build/simde/pfcli" "$@" >simde
    cmp native simde
}

@test "the NEON kernel passes the kernel test" {
    emulated aarch64 '' pfcli --version | grep -w neon
    emulated aarch64 '' tests/unit/kernel-test
}

@test "the big-endian kernel passes the kernel test" {
    emulated s390x '' tests/unit/kernel-test
}

@test "32-bit x86 has only the scalar kernel, which passes the kernel test" {
    emulated i686 '' pfcli --version | grep -x 'kernel: scalar'
    emulated i686 '' tests/unit/kernel-test
}

@test "the AVX-512 kernel passes the kernel test through SIMDe" {
    has_simde || skip 'the x86 kernels are built only for an x86-64 CPU'
    PFCLI_KERNEL='' "$BUILD/build/simde/pfcli" --version | grep -x 'kernel: avx512'
    "$BUILD/build/simde/tests/unit/kernel-test"
}

@test "lines of every length and ending give the same sketch on every CPU" {
    awk 'BEGIN {
        split("\n|\r\n|\r| \n", ends, "|")
        for (i = 0; i < 6000; i++) {
            line = ""
            while (length(line) < i % 301)
                line = line i "\303\251"
            printf "%s%s", substr(line, 1, i % 301), ends[i % 4 + 1]
        }
    }' >lines
    agree add - lines
    agree add --raw - lines
    tr '\n' '\0' <lines >zeros
    agree add -z - zeros
}

@test "threads, gzip and both formats give the same sketch on every CPU" {
    users 1 1000000 >lines
    agree add -j 3 - lines
    gzip -1 lines
    agree add --format redis - lines.gz
}

@test "delimited fields give the same sketches on every CPU" {
    agree add -f 1,7 --by 9 - "$SAMPLES/access.log"
    agree add -d '"' -f 2,6 - "$SAMPLES/access.log"
}

@test "access logs give the same sketches on every CPU" {
    agree add --log -f ip,agent --by day,path --where 'agent!=*bot*' - "$SAMPLES/access.log"
}

@test "CSV gives the same sketches on every CPU" {
    agree add --csv -f 'User ID,note' --by created:week - "$SAMPLES/export.csv"
}

@test "JSON gives the same sketches on every CPU" {
    agree add --json -f client.ip --by ts:hour - "$SAMPLES/events.jsonl"
}

@test "every encoding is read, merged and estimated alike on every CPU" {
    local format size
    for format in ascii redis; do
        for size in 300 90000; do
            users "$size" $((size * 2)) | pfcli add --format "$format" "$format-$size.hyll"
        done
    done
    agree count --each ./*.hyll
    agree merge ./*.hyll
    agree merge --format redis ./*-300.hyll
    agree inspect --registers redis-90000.hyll
}
