#!/usr/bin/env bats
# inspect, on sketches whose registers are known.

load ../support/helpers

export LC_ALL=C COLUMNS=32

# Registers 0, 1, 2 and 16383, at ranks 1, 1, 1 and 3.
FOUR=HYLLsAAABAABBAACBD__D

@test "inspect shows the facts and a chart of the ranks" {
    printf %s "$FOUR" >four.hyll
    pfcli inspect four.hyll | diff - <(
        cat <<'END'
file       four.hyll
format     ascii
encoding   sparse
bytes      21
registers  4 of 16384 in use
estimate   4 (95%: 4 to 5)
rank  1  3  ####################
rank  2  0
rank  3  1  #######
END
    )
}

@test "an empty sketch has no chart" {
    same "$(printf HYLLs | pfcli inspect | tail -n 2)" \
        $'registers  0 of 16384 in use\nestimate   0 (95%: 0 to 0)'
    same "$(printf HYLLs | pfcli inspect --registers)" ''
}

@test "inspect tells the four encodings and their sizes" {
    need jq
    local format encoding
    local -A elements=([sparse]=100 [dense]=50000)
    for format in ascii redis; do
        for encoding in sparse dense; do
            rm -f a.hyll
            users 1 "${elements[$encoding]}" | pfcli add --format "$format" a.hyll
            same "$(pfcli inspect --report=json a.hyll |
                jq -r '"\(.format) \(.encoding) \(.bytes) \(.estimate) \(.ranks | add)"')" \
                "$format $encoding $(wc -c <a.hyll) $(pfcli count a.hyll) 16384"
        done
    done
}

@test "each sketch of a stream is shown by itself, with its key" {
    printf 'a\tb\t%s\nc\td\tHYLLs\n' "$FOUR" >stream
    same "$(pfcli inspect stream | grep -e ^key -e ^registers -e '^$' | tr '\n' /)" \
        $'key        a\tb/registers  4 of 16384 in use//key        c\td/registers  0 of 16384 in use/'
    same "$(pfcli inspect --report=json stream | head -n 1)" \
        "$(printf %s '{"file":"stream","key":"a\tb","format":"ascii","encoding":"sparse",' \
            '"bytes":21,"registers":4,"estimate":4,"low":4,"high":5,"exact":false,' \
            '"ranks":[16380,3,0,1]}')"
}

@test "--registers lists the union's registers in rising order" {
    same "$(echo "$FOUR" | pfcli inspect --registers)" $'0\t1\n1\t1\n2\t1\n16383\t3'
    same "$(echo "$FOUR" HYLLsAABz | tr -d ' ' | pfcli inspect --registers | xargs)" \
        '0 1 1 51 2 1 16383 3'
    same "$(echo HYLLsAABz | pfcli inspect --registers --report=json)" '{"index":1,"rank":51}'
}

@test "--registers and the chart agree with the bytes of a dense sketch" {
    users 1 30000 | pfcli add --format=ascii a.hyll
    tail -c +6 a.hyll | od -An -v -tu1 -w1 | awk '$1 > 48 { print NR - 1 "\t" $1 - 48 }' >expected
    (($(wc -l <expected) > 13000))
    pfcli inspect --registers a.hyll | diff expected -
    cut -f 2 expected | sort -n | uniq -c | awk '{ print $2, $1 }' |
        diff - <(pfcli inspect a.hyll | awk '/^rank/ && $3 { print $2, $3 }')
}

@test "one damaged sketch fails inspect, and nothing is shown" {
    printf %s "$FOUR" >good.hyll
    printf HYLLsAABBAAAB >bad.hyll
    fails 1 'pfcli: bad.hyll: *9' pfcli inspect good.hyll bad.hyll
}
