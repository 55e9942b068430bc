#!/usr/bin/env bats
# The command line: options, operands, help and the environment.

load ../support/helpers

@test "a missing or unknown command is wrong usage, and points to the help" {
    fails 2 "missing command*try 'pfcli --help'" pfcli
    fails 2 "unknown command 'cuont'" pfcli cuont
    fails 2 "a command must come before '--log'" pfcli --log distinct
}

@test "an unknown, misplaced or incomplete option is wrong usage" {
    fails 2 "unknown or ambiguous option '--nope'*try 'pfcli count --help'" pfcli count --nope
    fails 2 "unknown or ambiguous option '--re'" pfcli merge --re
    fails 2 "unknown option '-x'" pfcli distinct -qx
    fails 2 '--log is not an option of count' pfcli count --log
    fails 2 '--window needs a value' pfcli count --window
    fails 2 '--fields needs a value' pfcli distinct -f
    fails 2 '--each takes no value' pfcli count --each=1
}

@test "a bad value is wrong usage, and the message says what would do" {
    local value
    for value in '' 0 -1 +1 ' 1' 1x 1.5 99999999999999999999; do
        fails 2 '--window takes a whole number' pfcli count --window="$value"
        fails 2 '--threads takes a whole number' pfcli distinct -j "$value"
        fails 2 '--max-memory takes a size' pfcli count --max-memory="$value"
    done
    for value in '' 0 -1 1s nan inf 0x10 1e2 1.2.3; do
        fails 2 '--every takes seconds' pfcli add --every="$value" a.hyll
    done
    fails 2 '--max-memory takes a size' pfcli count --max-memory 99999999999T
    fails 2 "--format takes tagged, ascii or redis, not 'csv'" pfcli merge --format csv
    fails 2 "--report takes text, json, chart, csv or prometheus, not 'JSON'" pfcli count --report JSON
    fails 2 '--output takes a file name' pfcli merge -o ''
}

@test "options that contradict each other fail before anything is read or written" {
    fails 2 '--log and --csv exclude' pfcli add --log --csv -f a a.hyll missing
    fails 2 '--log and --json exclude' pfcli add --log --json -f a a.hyll missing
    fails 2 '--csv and --json exclude' pfcli add --csv --json -f a a.hyll missing
    fails 2 '--quiet and --verbose exclude' pfcli add -qv a.hyll missing
    fails 2 '--window and --cumulative exclude' pfcli count --window 2 --cumulative missing
    fails 2 '--registers and --report=chart exclude' pfcli inspect --registers --report chart missing
    fails 2 '--new and --window exclude' pfcli count --window 2 --new missing
    fails 2 '--new and --cumulative exclude' pfcli count --new --cumulative missing
    fails 2 '--flatten and --by exclude' pfcli merge --flatten --by 1 missing
    fails 2 '--at can be given only once' pfcli count --at now --at now-1d missing
    fails 2 '--replace needs --output' pfcli merge --replace missing
    fails 2 '--no-header needs --csv' pfcli add --no-header -f 1 a.hyll missing
    fails 2 '--fields can be given only once' pfcli add -f 1 -f 2 a.hyll missing
    fails 2 '--every needs a file' pfcli add --every 1 - missing
    fails 2 '{}' pfcli add --by 1 --format=redis a.hyll missing
    same "$(ls)" ''
}

@test "--window takes a list of different widths" {
    local value
    for value in '1,' ,1 1,,7 7,7 1,0 '1, 7' 1-7 "$(seq 33 | paste -s -d ,)"; do
        fails 2 '--window takes*1,7,30' pfcli count --window="$value"
    done
}

@test "an option of count, given to distinct, shows a pipe that works" {
    printf '192.0.2.%s - - [0%s/Nov/2026:14:05:09 +0000] "GET / HTTP/1.1" 200 5\n' 1 3 2 4 >access.log
    local option
    for option in --new --each --at=now-1d --cumulative; do
        fails 2 "not an option of distinct*pfcli add * - *| pfcli count ${option/=/ }" pfcli distinct $option
    done
    fails 2 'count --at PERIOD' pfcli distinct --at 'a;b'
    run -2 pfcli distinct --window 7
    same "$(eval "${lines[0]##*: }")" $'2026-11-03\t1\n2026-11-04\t2'
}

@test "a wrong number of operands is wrong usage" {
    fails 2 'missing DEST' pfcli add
    fails 2 'missing DEST' pfcli add ''
    fails 2 'compare takes two sketches, not 1' pfcli compare a
    fails 2 'compare takes two sketches, not 3' pfcli compare a b c
    fails 2 'only one of the sketches' pfcli compare - -
}

@test "messages show control characters as escapes" {
    local hostile=$'\e[2J\n\xff' shown='\\x1b\[2J\\n\\xff'
    fails 2 "$shown" pfcli "$hostile"
    fails 2 "$shown" pfcli count "--$hostile"
    fails 2 "$shown" pfcli count --window "$hostile"
    fails 1 "pfcli: $shown: " pfcli count "$hostile"
    fails 1 "pfcli: $shown: " pfcli distinct "$hostile"
    PFCLI_KERNEL=$hostile fails 1 "$shown" pfcli count
}

@test "options may follow operands, be shortened, and end at --" {
    printf 'a 1\nb 1\n' | tee input >./-f
    same "$(pfcli distinct input -f 2)" 1
    same "$(POSIXLY_CORRECT=1 pfcli distinct input -f 2)" 1
    same "$(pfcli distinct --fie=2 input)" 1
    same "$(pfcli distinct -- -f)" 2
}

@test "every command takes -j, and it changes no result" {
    seq 300000 | awk '{ print $1 % 300, $1 }' >input
    pfcli add -f 2 --by 1 --format=ascii - input | cut -f 2 >stream
    local arguments
    for arguments in 'add - input' 'distinct input' 'count stream' 'merge stream' \
        'inspect --registers stream' 'compare stream stream'; do
        xargs pfcli <<<"$arguments -j 1" >one
        [[ -s one ]]
        xargs pfcli <<<"$arguments -j 3" >three
        cmp one three
    done
}

@test "no operand, or -, means standard input" {
    users 1 3 >input
    same "$(pfcli distinct <input)" 3
    same "$(users 3 5 | pfcli distinct input -)" 5
    pfcli add a.hyll <input
    same "$(pfcli count <a.hyll)" 3
    same "$(users 3 5 | pfcli add - | pfcli count - a.hyll)" 5
}

@test "--help leads with examples, fits 80 columns, and does nothing else" {
    local command
    for command in '' $(commands); do
        pfcli ${command:+"$command" a.hyll} --help >help 2>errors
        same "$(head -n 1 help)" Examples:
        grep -q "^Usage: pfcli $command" help
        same "$(awk 'length > 80' help)" ''
        [[ ! -s errors && ! -e a.hyll ]]
        pfcli ${command:+"$command"} -h | cmp help -
    done
}

@test "--version names the release, the kernel, and the libraries that are linked" {
    run -0 pfcli --version
    same "${lines[0]}" "$(sed -n 's/^PACKAGE_STRING = //p' "$BUILD/Makefile")"
    [[ ${lines[1]} =~ ^kernel:\ (scalar|avx2|avx512|neon)$ ]]
    same "$(pfcli count --version)" "$output"

    local linked
    linked=$(sed -n 's/^LIBS = //p' "$BUILD/Makefile" | tr ' ' '\n' |
        sed -n 's/^-lisal$/isa-l/p; s/^-lz$/zlib/p; s/^-lzstd$/zstd/p; s/^-llzma$/xz/p
            s/^-lbz2$/bzip2/p; s/^-lsodium$/libsodium/p; s/^-lpcre2-8$/pcre2/p' | sort)
    same "$(tr ' ' '\n' <<<"${lines[2]#libraries: }" | sort)" "$linked"
}

@test "PFCLI_KERNEL picks a kernel, or fails and lists those that run" {
    users 1 2000 >input
    local best kernel refused=0
    best=$(PFCLI_KERNEL='' pfcli --version | grep kernel)
    for kernel in scalar avx2 avx512 neon sse9; do
        if PFCLI_KERNEL=$kernel pfcli --version >version 2>/dev/null; then
            grep -qx "kernel: $kernel" version
            cmp <(PFCLI_KERNEL=$kernel pfcli add - input) <(pfcli add - input)
        else
            PFCLI_KERNEL=$kernel fails 1 "no kernel '$kernel'*these do: ${best#kernel: }*" \
                pfcli add a.hyll input
            refused=$((refused + 1))
        fi
    done
    ((refused >= 2 && refused <= 4))
    [[ ! -e a.hyll ]]
}

@test "--files0-from gives operands to every command that takes many" {
    local names=($'new\nline' '-n' "it's *")
    users 1 2 >"./${names[0]}"
    users 2 4 >"./${names[1]}"
    users 4 7 >"./${names[2]}"
    printf '%s\0' "${names[@]}" >inputs
    same "$(pfcli distinct --files0-from inputs)" 7
    pfcli add --files0-from=- all.hyll <inputs
    same "$(pfcli count all.hyll)" 7

    local name command
    for name in "${names[@]}"; do
        pfcli add -- "$name.hyll" "$name"
    done
    printf '%s.hyll\0' "${names[@]}" >sketches
    for command in count merge inspect; do
        pfcli "$command" --files0-from sketches >listed
        pfcli "$command" -- "${names[@]/%/.hyll}" | cmp listed -
    done
}

@test "--files0-from takes a long list, whose last name need not end in NUL" {
    users 1 3 | pfcli add a.hyll
    users 3 5 | pfcli add b.hyll
    same "$({ yes a.hyll | head -n 20000 | tr '\n' '\0' && printf b.hyll; } |
        pfcli count --files0-from -)" 5
}

@test "--files0-from refuses what is no list, rather than read something else" {
    users 1 3 | pfcli add a.hyll
    fails 1 'pfcli: missing: cannot open' pfcli count --files0-from missing
    fails 1 'pfcli: .: cannot read' pfcli count --files0-from .
    fails 1 'names no file' pfcli count --files0-from /dev/null <a.hyll
    printf 'a.hyll\0\0' | fails 1 'name 2 of the list is empty' pfcli count --files0-from -
    printf -- '-\0' | fails 1 "cannot name '-'" pfcli count --files0-from -
    seq 100000 >log
    fails 1 'find -print0' pfcli count --files0-from log
    fails 2 'both in --files0-from and as operands' pfcli count --files0-from log a.hyll
    fails 2 'not an option of compare' pfcli compare --files0-from log
}
