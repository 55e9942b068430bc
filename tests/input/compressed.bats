#!/usr/bin/env bats
# Compressed input, sound and damaged. A build tests the gzip library that it uses.

load ../support/helpers
load ../support/reading

# use PROGRAM: skips the test unless both it and its decoder are here.
use() {
    need "$1"
    [[ $1 == gzip ]] || need_library "$1"
}

check_sound() {
    use "$1"
    users 1 100000 >plain
    sketch_of <plain >expected
    "$1" -1 <plain >input.txt
    gives expected input.txt
    pfcli add --format=ascii - < <(cat input.txt) | cmp - expected

    # Members need not end with a line.
    { "$1" </dev/null && printf 'a\nb' | "$1" && "$1" </dev/null && printf 'c\nd' | "$1"; } >input
    finds -- a bc d
    finds --raw -- a bc d
    same "$(generate each_split input pfcli add -)" "$(pfcli add - input)"
    "$1" </dev/null >input
    finds --
}

# check_damaged PROGRAM MAGIC-SIZE
check_damaged() {
    use "$1"
    users 1 12 | "$1" >small
    same "$(generate each_damage small "$2")" ''

    users 1 200000 | "$1" -1 >large
    head -c -1 large >input
    refuses "input: bad $1 data: it is truncated" input
    { cat large && echo text; } >input
    refuses "input: bad $1 data: trailing garbage" input
    { cat small && head -c 1 small; } >input
    refuses "bad $1 data" input
    { users 1 3 && cat large; } >input
    refuses 'binary data' input
    gzip <small >input
    refuses "this is $1 inside gzip" input
}

@test "gzip is known by its first bytes, and every member is read" {
    check_sound gzip
}

@test "zstd is known by its first bytes, and every member is read" {
    check_sound zstd
}

@test "xz is known by its first bytes, and every member is read" {
    check_sound xz
}

@test "bzip2 is known by its first bytes, and every member is read" {
    check_sound bzip2
}

@test "gzip that is cut, spoiled or joined to text is refused" {
    check_damaged gzip 2
}

@test "damaged zstd is refused" {
    check_damaged zstd 4
}

@test "damaged xz is refused" {
    check_damaged xz 6
}

@test "xz of several blocks gives the same count and the same errors on any number of threads" {
    use xz
    local threads size
    seq 300000 | xz -0 -T2 --block-size=100KiB >sound
    size=$(wc -c <sound)
    head -c $((size * 2 / 3)) sound >short
    { head -c $((size / 2)) sound && printf spoiled && tail -c +$((size / 2 + 8)) sound; } >spoiled
    head -c $((size / 2 + 2000)) spoiled >both
    for threads in 1 2 5; do
        same "$(pfcli distinct --exact -j "$threads" sound)" 300000
        same "$(cat sound sound | pfcli distinct --exact -j "$threads" - sound)" 300000
        refuses 'bad xz data: it is truncated' -j "$threads" short
        refuses 'bad xz data: it is damaged' -j "$threads" spoiled
        refuses 'bad xz data: it is damaged' -j "$threads" both
    done
}

@test "damaged bzip2 is refused" {
    check_damaged bzip2 10
}

@test "a gzip header with any optional parts may be split anywhere" {
    local flags
    for flags in 2 12 31; do
        { echo a | generate gzip_member "$flags" && echo b | generate gzip_member "$flags"; } >input
        gzip -t <input
        same "$(generate each_split input pfcli distinct)" 2
    done
}

@test "a gzip header with a wrong checksum, method or flag is refused, however it is split" {
    local name
    echo a | generate gzip_member 31 | LC_ALL=C sed s/name/nome/ >checksum
    echo a | gzip | LC_ALL=C sed '1s/\x08/\x07/' >method
    echo a | generate gzip_member 0x20 >flag
    for name in checksum method flag; do
        generate each_split "$name" pfcli distinct >results
        same "$name: $(sed 's/^status 1: .*bad gzip data.*/refused/' results | uniq)" \
            "$name: refused"
    done
}

@test "a wrong gzip checksum or length is named" {
    users 1 3 | gzip >sound
    { head -c -8 sound && printf 1234 && tail -c 4 sound; } >input
    refuses 'checksum is wrong' input
    { head -c -4 sound && printf 1234; } >input
    refuses 'checksum is wrong' input
}

@test "zeros between and after gzip members are skipped" {
    { echo a | gzip && repeat 1 '\0' && echo b | gzip && repeat 20 '\0'; } >input
    same "$(generate each_split input pfcli distinct)" 2
    { repeat 300000 '\0' && echo c | gzip && repeat 300000 '\0'; } >>input
    finds -- a b c
    echo d >>input
    refuses 'trailing garbage' input
}

@test "BGZF is read to its end" {
    need bgzip
    users 1 100000 >plain
    sketch_of <plain >expected
    { head -n 50000 plain | bgzip && tail -n 50000 plain | bgzip; } >input
    gives expected input
}

@test "zstd may begin with a skippable frame" {
    use zstd
    printf '\x5e\x2a\x4d\x18\x03\0\0\0abc' >frame
    echo a | zstd | cat frame - frame >input
    finds -- a
    head -c -1 frame >input
    refuses 'bad zstd data: it is truncated' input
}

@test "xz may be padded with zeros in fours" {
    use xz
    { echo a | xz && repeat 8 '\0' && echo b | xz && repeat 4 '\0'; } >input
    finds -- a b
    repeat 1 '\0' >>input
    refuses 'bad xz data' input
}

@test "a zstd window may have 128 MiB and no more" {
    use zstd
    echo a | zstd --long=27 >input
    finds -- a
    echo a | zstd --long=28 >input
    refuses 'window over 128 MiB' input
}

@test "an xz window may have 128 MiB and no more" {
    use xz
    generate xz_window 30 >input
    finds -- a
    generate xz_window 31 >input
    refuses 'window over 128 MiB' input
}

@test "one format may not follow another" {
    use zstd
    { echo a | gzip && echo b | zstd; } >input
    refuses 'bad gzip data: trailing garbage' input
}

@test "a decoder that was left out is named" {
    local program
    for program in zstd xz bzip2; do
        need "$program"
        echo a | "$program" >input
        if has_library "$program"; then
            finds -- a
        else
            refuses "this is $program*built without*$program -dc" input
        fi
    done
}

@test "zip and lz4 are refused by name" {
    need zip lz4
    users 1 3 >plain
    zip -q input.zip plain
    refuses 'this is zip*unzip -p' input.zip
    refuses 'this is lz4*lz4 -dc' < <(lz4 <plain)
    refuses 'this is lz4*lz4 -dc' --raw < <(lz4 -l <plain)
}

# refused_everywhere NAME REMEDY: the file `input` is, in every mode and inside gzip.
refused_everywhere() {
    local mode
    gzip <input >input.gz
    for mode in -q --raw -z --skip-lines=1; do
        refuses "input: this is $1, not lines of text; *$2" "$mode" input
        refuses "this is $1, not lines of text; *$2" "$mode" < <(cat input)
        refuses "input.gz: this is $1 inside gzip*$2" "$mode" input.gz
    done
}

@test "tar of every dialect is refused by name" {
    local format
    users 1 3 >plain
    for format in gnu pax ustar v7; do
        tar --format="$format" -cf input plain
        refused_everywhere tar 'tar -xOf'
    done
    same "$(tar -xOf input.gz | pfcli distinct)" 3
    refuses 'this is tar' -z < <(head -c 100 input && sleep 0.1 && tail -c +101 input)
}

@test "compress is refused by name" {
    need compress
    users 1 300 | compress >input
    refused_everywhere 'compress (.Z)' 'gzip -dc'
    same "$(gzip -dc <input | pfcli add -)" "$(users 1 300 | pfcli add -)"
}

@test "lzip is refused by name" {
    need lzip
    users 1 3 | lzip >input
    refused_everywhere lzip 'lzip -dc'
}

@test "lzma is refused by name, whatever its settings" {
    need xz
    local settings
    for settings in preset=0 preset=6 dict=12KiB,lc=0,lp=2,pb=0; do
        users 1 3 | xz --format=lzma --lzma1="$settings" >input
        refused_everywhere lzma 'xz --format=lzma -dc'
    done
}

@test "Parquet is refused by name" {
    # The signature, and the start of a dictionary page's header.
    given 'PAR1\x15\x04\x15\x14\x15\x18\x4c\x15\x04\x15\x00\x12\x00\x00'
    refused_everywhere Parquet CSV
}

@test "a stream of sketches is refused, with keys or without" {
    local count
    for count in 3 5000; do
        users 1 "$count" | pfcli add one.hyll
        cat one.hyll{,,,,,,,,,} >input
        refused_everywhere 'a sketch' 'pfcli merge'
        users 1 "$count" | sed "s/\$/ a $(repeat 2000 k)/" | pfcli add -f 1 --by 2,3 - >input
        refused_everywhere 'a stream of sketches' 'pfcli merge'
    done
    refuses 'a stream of sketches' --every 1 < <(echo && cat input)
}

@test "text that has the letters of a signature is text" {
    local text
    for text in PAR1 PAR1S LZIP LZIPPED HYLL HYLLsomething HYLLdata $'k\tHYLLsong' ']' \
        "$(repeat 257 x)ustar$(repeat 300 y)"; do
        given '%s\nb\n' "$text"
        finds -- "$text" b
        finds --raw -- "$text" b
        given '%s\0b\0' "$text"
        same "$(pfcli distinct -z input)" 2
    done
    given '%s\0ustar\0%s\0%s\0' "$(repeat 256 1)" 00 "$(repeat 300 y)"
    same "$(pfcli distinct -z input)" 4
}

@test "a live input's short first line is not held back, whatever it starts like" {
    local text follower
    mkfifo pipe
    for text in a PAR1 LZIP HYLL ']'; do
        pfcli add --every 1 "$text.hyll" pipe 3>&- &
        follower=$!
        {
            echo "$text" >&5
            eventually test -s "$text.hyll"
        } 5>pipe
        wait "$follower"
        same "$(pfcli count "$text.hyll")" 1
    done
}

@test "a sketch in any encoding is refused as input" {
    local format count
    for format in ascii redis; do
        for count in 3 5000; do
            users 1 "$count" | pfcli add --format "$format" - >input
            refuses 'input: this is a sketch*pfcli merge' input
            refuses 'this is a sketch' < <(gzip <input)
        done
    done
}

@test "text that only begins like something else is text" {
    local text
    for text in B BZh9 BZh91AY 'BZh91AY&Sx' PK HYL HYLLO 'P*M' '(' $'\x1f' $'\xff'; do
        given %s "$text"
        finds -- "$text"
    done
    mv input input.gz
    same "$(pfcli distinct input.gz)" 1
}
