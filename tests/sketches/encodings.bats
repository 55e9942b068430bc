#!/usr/bin/env bats
# What stored bytes mean. These values are frozen: sketches outlive releases.

load ../support/helpers
load ../support/sketches

hex() {
    od -A n -v -t x1 | tr -d ' \n'
}

# first_registers COUNT RANK [STEP]
first_registers() {
    seq -f "%.0f $2" 0 "${3-1}" $((($1 - 1) * ${3-1}))
}

# written_as FORMAT: the encoding's byte, in hex, and the size of the file for these registers.
written_as() {
    encode ascii-sparse | pfcli merge --format "$1" --replace -o written.hyll
    echo "$(head -c 5 written.hyll | tail -c 1 | hex) $(wc -c <written.hyll)"
}

@test "elements raise the registers that they raise in Redis" {
    local index rank element
    while read -r index rank element; do
        same "$(printf '%b\n' "$element" | pfcli add --raw - | registers)" "$index"$'\t'"$rank"
    done <<'END'
5938 2
12711 2 a
719 1 ab
9474 1 abc
11070 8 abcd
3726 4 abcde
13647 2 abcdef
5634 2 abcdefg
1383 1 abcdefgh
6903 1 abcdefghi
12377 4 abcdefghijklmno
9328 1 abcdefghijklmnop
4271 1 abcdefghijklmnopq
15846 1 abcdefghijklmnopqrstuvwxyz0123456789
11216 4 ip:203.0.113.7
11410 1 lectora-\xc3\xb1
13209 1 \xff\x00\xfe\x80
END
}

@test "user:0 onward gives Redis's counts and sizes" {
    local elements estimate used ascii_size redis_size
    while read -r elements estimate used ascii_size redis_size; do
        users 0 $((elements - 1)) | pfcli add --format=ascii "$elements.hyll"
        pfcli merge --format redis "$elements.hyll" >value
        same "$(pfcli count "$elements.hyll") $(pfcli count value)" "$estimate $estimate"
        same "$(registers "$elements.hyll" | wc -l)" "$used"
        same "$(wc -c <"$elements.hyll") $(wc -c <value)" "$ascii_size $redis_size"
    done <<'END'
0 0 0 5 18
1 1 1 9 21
100 100 100 405 283
700 701 686 2749 1393
1000 1007 977 16389 1910
10000 10089 7540 16389 12304
100000 99471 16353 16389 12304
1000000 999674 16384 16389 12304
END
}

@test "the sparse encodings have their frozen bytes" {
    printf '%s\n' ip:203.0.113.7 ip:198.51.100.9 | pfcli add --format=ascii two.hyll
    holds two.hyll HYLLsCIcCCvQE
    # The tag, the count, 8,732 zeros, rank 2, 2,483 zeros, rank 4, 5,167 zeros.
    same "$(pfcli merge --format redis two.hyll | hex)" \
        "$(printf %s 48594c4c01000000 0200000000000000 621b 84 49b2 8c 542e)"
}

@test "the dense encodings have their frozen bytes" {
    users 0 9999 | pfcli add --format=ascii dense.hyll
    same "$(sha256sum <dense.hyll)" \
        'd11e292d02286846e7442d1686bcad138da47cfd27061f8b09a6109ee0b9bab1  -'
    same "$(pfcli merge --format redis dense.hyll | sha256sum)" \
        '90c44e7da0d5dd2c4057bb21b5efbfd7f04d380a1221fa50a735ff22b2d757f5  -'
}

@test "each encoding is read at any size" {
    local count encoding
    for count in 0 3 700 5000 16384; do
        random_registers 1 "$count" 32 >expected
        for encoding in "${ENCODINGS[@]}"; do
            encode "$encoding" <expected >sketch
            registers sketch | diff expected -
        done
    done
}

@test "every rank is written as the manual says, and read back" {
    random_registers 2 600 51 >few
    random_registers 3 9000 51 >many
    encode ascii-dense <few | pfcli merge --format=ascii -o few.hyll
    encode ascii-sparse <many | pfcli merge --format=ascii -o many.hyll
    encode ascii-sparse <few | cmp - few.hyll
    encode ascii-dense <many | cmp - many.hyll
    pfcli merge --format redis many.hyll >many.redis
    encode redis-dense <many | cmp -i 16 - many.redis
    registers many.redis | diff many -
}

@test "750 registers are sparse and 751 dense" {
    same "$(first_registers 750 1 | written_as ascii)" '73 3005'
    same "$(first_registers 751 1 | written_as ascii)" '64 16389'
}

@test "a redis sketch is sparse up to 3,000 bytes and rank 32" {
    # The header takes 16 bytes, each register and each gap one, and the last gap two.
    same "$({ first_registers 1491 1 2 && echo 2981 2; } | written_as redis)" '01 3000'
    same "$(first_registers 1492 1 2 | written_as redis)" '00 12304'
    same "$(echo 0 32 | written_as redis)" '01 19'
    same "$(echo 0 33 | written_as redis)" '00 12304'
    same "$(first_registers 9 7 | written_as redis)" '01 21'
}

@test "a redis sketch's cached count is never trusted, and is written right" {
    printf 'HYLL\1\0\0\0\x2a\0\0\0\0\0\0\0\x80\x7f\xfe' >liar
    same "$(pfcli count liar)" 1
    same "$(pfcli merge --format redis liar | tail -c +9 | head -c 8 | hex)" 0100000000000000
}

@test "a saturated sketch can be converted, and its cached count is marked stale" {
    first_registers 16384 51 | encode ascii-dense | pfcli merge --format redis >full
    first_registers 16384 51 | encode redis-dense | cmp - full
}

@test "LF or CRLF may follow any encoding" {
    random_registers 4 50 20 >expected
    local encoding ending
    for encoding in "${ENCODINGS[@]}"; do
        for ending in $'\n' $'\r\n'; do
            { encode "$encoding" <expected && printf %s "$ending"; } >sketch
            registers sketch | diff expected -
        done
    done
}

@test "a redis sketch may end in the byte of LF" {
    echo user:5272 | pfcli add --format redis last.hyll
    same "$(tail -c 1 last.hyll | hex)" 0a
    same "$(pfcli count last.hyll)" 1
    same "$({ cat last.hyll && echo; } | pfcli count)" 1
}
