#!/usr/bin/env bats
# From bytes to lines: line ends, blanks, byte-order marks, NULs, UTF-16 and operands.

load ../support/helpers
load ../support/reading

BOM=$'\xef\xbb\xbf'
CHUNK=262144
MIB=1048576

# utf16 BE|LE: converts stdin, and puts a byte-order mark first.
utf16() {
    { printf %s "$BOM" && cat; } | iconv -f UTF-8 -t "UTF-16$1"
}

@test "LF, CRLF, CR and the end of the file each end a line" {
    given 'a\nb\r\nc\rd\n\r\r\n\ne'
    finds -- a b c d e
}

@test "a file's last line is not joined to the next file's first" {
    printf a >first
    given b
    finds first -- a b
    finds -z first -- a b
}

@test "only spaces and tabs are trimmed, and an empty line is no element" {
    given ' \ta b\t \n \n\t\n\n\vc\f\n\xc2\xa0d\n'
    finds -- 'a b' $'\vc\f' $'\xc2\xa0d'
    given ' \n\r\n'
    finds --
}

@test "elements are bytes, in any locale" {
    given 'a\nA\n\xc3\xa9\ne\xcc\x81\n\xe9\n1\n01\n1.0\n'
    LC_ALL=C.UTF-8 finds -- a A $'\xc3\xa9' $'e\xcc\x81' $'\xe9' 1 01 1.0
}

@test "a byte-order mark is dropped from the start of any line, and from nowhere else" {
    given '%s\n' "${BOM}a" "$BOM b" "$BOM" "c$BOM" " ${BOM}d" $'\xef\xbb'
    finds -- a b "c$BOM" "${BOM}d" $'\xef\xbb'
    given '%s\n' "${BOM}a x" "${BOM}b y"
    finds -f 1 -- a b
}

@test "64 or more NULs are a hole, and the fragment before one is dropped" {
    { repeat 64 '\0' && printf 'a\rcut' && repeat 64 '\0' && printf 'b\n' &&
        repeat $((3 * MIB)) '\0' && printf 'c\n' && repeat "$MIB" x && repeat 64 '\0' &&
        printf 'd\ncut' && repeat 64 '\0'; } >input
    finds -- a b c d
    gzip -c input | pfcli add - | cmp - <(pfcli add - input)
}

@test "fewer NULs are binary data, and the message has the remedies" {
    local count
    for count in 1 63; do
        { echo ab && repeat "$count" '\0'; } >input
        refuses 'input: binary data (a NUL at byte 3)*name*zcat -f*-z' input
        echo c >>input
        refuses 'binary data (a NUL at byte 3)' input
        refuses 'binary data' --csv -f ab input
    done
}

@test "NULs are counted across the edge of a chunk" {
    local before
    for before in 0 1 32 63 64; do
        { printf a && repeat $((CHUNK - before - 1)) ' '; } >start
        { cat start && repeat 64 '\0' && echo b; } >input
        finds -- b
        { cat start && repeat 63 '\0' && echo b; } >input
        refuses "a NUL at byte $((CHUNK - before)))" input
    done
}

@test "a hole longer than the longest record is still a line end" {
    printf 'a\ncut' >input
    truncate -s 100M input
    echo b >>input
    finds -- a b
}

@test "--raw takes each line as it is, up to its LF" {
    given '%s\n' "${BOM}a" ' b ' $'c\r' '' $'d\re'
    finds --raw -- "${BOM}a" ' b ' $'c\r' '' $'d\re'
    given '\xff\xfea'
    finds --raw -- $'\xff\xfea'
    given 'a\0b\na\0c\na\n'
    same "$(pfcli distinct --raw input)" 3
    given 'a\n'
    finds --raw -- a
}

@test "-z ends records at NUL alone, and keeps empty ones" {
    given 'a\nb\0a\0b\0 a\0\0a\r'
    same "$(pfcli distinct -z input)" 6
    { echo a && repeat 100 '\0'; } >input
    same "$(pfcli distinct -z input)" 2
}

@test "UTF-16 with a byte-order mark gives the elements of its UTF-8" {
    local order
    for order in LE BE; do
        printf 'é\r\n語\r\n' | utf16 "$order" >first
        printf '😀\r\nĊ' | utf16 "$order" | cat first - >input
        finds -- é 語 😀 Ċ
        same "$(generate each_split input pfcli add -)" "$(pfcli add - input)"
        gzip -c input | pfcli add - | cmp - <(pfcli add - input)
        utf16 "$order" </dev/null >input
        finds --
    done
}

@test "UTF-16 that grows as UTF-8 loses nothing at the edges of chunks" {
    seq -f '語😀語é%.0f' 100000 >narrow
    utf16 LE <narrow >input
    sketch_of <narrow >expected
    gives expected input
}

@test "broken UTF-16 is refused" {
    given '\xff\xfea\0b'
    refuses 'bad UTF-16 data: it is truncated' input
    given '\xff\xfea\0\x3d\xd8'
    refuses 'bad UTF-16 data: it is truncated' input
    given '\xff\xfe\x3d\xd8a\0'
    refuses 'half of a surrogate pair' input
    echo abc | iconv -t UTF-16LE >input
    refuses 'UTF-16 needs its byte-order mark' input
}

@test "UTF-32 is not taken for UTF-16" {
    local order
    for order in LE BE; do
        printf '%s' "${BOM}abc" | iconv -f UTF-8 -t "UTF-32$order" >input
        refuses 'input: binary data' input
    done
}

@test "line ends, marks and holes may be split between reads" {
    { printf 'a\r\n%sb\r\r\nc' "$BOM" && repeat 64 '\0' && printf 'd\r\ne x\r\nf'; } >input
    same "$(generate each_split input pfcli distinct)" 5
    given 'a x\r\nb x\r\r\nshort\r\n'
    [[ $(generate each_split input pfcli distinct --strict -f 2) == \
        "status 1: pfcli: standard input: line 4: it has no field '2'" ]]
}

@test "a record may have 64 MiB and no more" {
    { echo a && repeat $((64 * MIB)) x; } >input
    same "$(pfcli distinct input)" 2
    same "$(pfcli distinct < <(cat input && printf '\r\nb\n'))" 3
    printf x >>input
    refuses 'input: the record at byte 2 is longer than 64 MiB' input
    refuses 'the record at byte 2 is longer than 64 MiB' --raw < <(cat input && printf '\nb\n')
}

@test "standard input is read from where it stands, and left at its end" {
    local count
    for count in 5 200000; do
        users 0 "$count" >input
        { read -r _ && pfcli add - && cat; } <input | cmp - <(users 1 "$count" | pfcli add -)
    done
}

@test "a FIFO is read even if its writer comes late" {
    mkfifo fifo
    pfcli distinct fifo >count &
    local pid=$!
    users 1 3 >fifo
    wait "$pid"
    same "$(<count)" 3
}

@test "files that misstate their size are read whole" {
    local name
    [[ -r /proc/filesystems && -r /sys/devices/system/cpu/online ]] || skip 'no /proc or /sys'
    for name in /proc/filesystems /sys/devices/system/cpu/online; do
        sketch_of <"$name" >expected
        gives expected --raw "$name"
    done
}

@test "a missing input or a folder fails the whole run" {
    users 1 3 >input
    refuses 'gone: cannot open: No such file' input gone
    refuses '.: cannot read: Is a directory' input .
    fails 1 gone pfcli add new.hyll input gone
    [[ ! -e new.hyll ]]
}

@test "add is silent, and creates DEST from empty input" {
    same "$(pfcli add new.hyll /dev/null 2>&1)" ''
    same "$(<new.hyll)" 'HYLLs#1||c17e96c3'
}

@test "-v tells what was read and whether DEST changed" {
    given 'a 1\nb 2\nb 3\nc\nd 4\n'
    local add=(pfcli add -v -f 2 --where '1!=d')
    same "$(said "${add[@]}" x.hyll input | tail -n 2)" \
        'pfcli: 5 records read, 1 skipped, 1 left out by --where
pfcli: x.hyll: changed, estimate 3'
    [[ $(said "${add[@]}" x.hyll input) == *'x.hyll: unchanged, estimate 3' ]]
    echo a 1 | pfcli add -f 2 --by 1 '{}.hyll'
    [[ $(said "${add[@]}" --by 1 '{}.hyll' input) == *'1 of 2 files changed, estimate 3' ]]
    [[ $(said "${add[@]}" --by 1 '{}.hyll' /dev/null) == *'0 of 0 files changed' ]]
}
