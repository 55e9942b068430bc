#!/usr/bin/env bats
# count --new and compare --each.

load ../support/helpers

# Writes three days of users as sorted text, and as sketches made with these options.
make_days() {
    users 1 3000 | sort >2026-11-01
    users 2001 7000 | sort >2026-11-02
    { users 1 500 && users 6901 7300; } | sort >2026-11-03
    local day
    for day in 2026-11-0?; do
        pfcli add "$@" "$day.hyll" "$day"
    done
}

@test "--new agrees with comm between sketches that hold hashes, in time order" {
    make_days --exact
    : >earlier
    local day
    for day in 2026-11-0?; do
        printf '%s\t%d\t%d\t%d\n' "$day.hyll" "$(wc -l <"$day")" \
            "$(comm -13 earlier "$day" | wc -l)" "$(comm -12 earlier "$day" | wc -l)"
        sort -u -o earlier earlier "$day"
    done >expected
    pfcli count --new --exact 2026-11-0{3,1,2}.hyll | diff expected -
}

@test "--new estimates are near the truth, and add up to what --each says" {
    local day
    for day in {1..9}; do
        { users 1 20000 && users "${day}00001" "${day}10000"; } | pfcli add "2026-11-0$day.hyll"
    done
    pfcli count --new ./*.hyll >rows
    same "$(wc -l <rows)" 9
    pfcli count --each ./*.hyll | diff - <(cut -f 1,2 rows)
    same "$(awk '$2 != $3 + $4 || (NR == 1 ? $4 != 0 : $3 < 9000 || $3 > 11000)' rows)" ''
}

@test "--new finds nobody new in a repeated day, and nobody at all in an empty one" {
    pfcli add 1.hyll </dev/null
    users 1 50000 | pfcli add 2.hyll
    cp 1.hyll 3.hyll
    cp 2.hyll 4.hyll
    local all
    all=$(pfcli count 2.hyll)
    same "$(pfcli count --new ./?.hyll | cut -f 2- | xargs)" "0 0 0 $all $all 0 0 0 0 $all 0 $all"
}

@test "--new starts afresh in each series, and the row without a time stands alone" {
    printf '%s\t%s\t%s\n' a 2026-11-01 x a 2026-11-02 x a 2026-11-02 y a - x b 2026-11-02 x |
        pfcli add --exact --by 1,2 -f 3 - | pfcli count --new | LC_ALL=C sort | tr '\t' ' ' >rows
    same "$(<rows)" $'a - 1 1 0\na 2026-11-01 1 1 0\na 2026-11-02 2 1 1\nb 2026-11-02 1 1 0'
}

@test "--new judges --exact on the running union, and calls only exact rows exact" {
    users 1 3000 | pfcli add --precision=15 1.hyll
    users 2001 5000 | pfcli add --precision=15 2.hyll
    users 4901 5100 | pfcli add --precision=15 3.hyll
    pfcli count --each --exact ./?.hyll
    fails 1 'would be an estimate' pfcli count --new --exact ./?.hyll
    pfcli count --new --report=json ./?.hyll >rows
    same "$(grep -oE 'true|false' rows | xargs)" 'true true false'
    [[ $(sed -n 2p rows) == *'"new":2000,"new_low":2000,"new_high":2000,"returning":1000,'* ]]
}

@test "new and returning have intervals of their own, which mostly hold the truth" {
    need jq
    local sizes new returning series
    for sizes in '300 20000' '20000 300' '10000 10000'; do
        read -r new returning <<<"$sizes"
        for series in {1..40}; do
            seq -f "$series,2026-11-01,$series-%.0f" 30000
            seq -f "$series,2026-11-02,$series-%.0f" $((30001 - returning)) $((30000 + new))
        done | pfcli add -d , -f 3 --by 1,2 - |
            pfcli count --new --at 2026-11-02 --report=json >rows
        jq -es --argjson new "$new" --argjson returning "$returning" '
            length == 40 and
            all(.new_low <= .new and .new <= .new_high and .new_high - .new_low < 100 + $new / 10) and
            all(.returning_low <= .returning and .returning <= .returning_high) and
            all(.returning_high - .returning_low < 1000) and
            (map(select(.new_low <= $new and $new <= .new_high)) | length >= 34) and
            (map(select(.returning_low <= $returning and $returning <= .returning_high)) |
                length >= 34)' rows
    done
}

@test "neither command mixes salts" {
    need_library libsodium
    echo 'a secret of some length' >salt
    chmod 600 salt
    users 1 10 | pfcli add 1.hyll
    users 1 10 | pfcli add --salt-file salt 2.hyll
    fails 1 salt pfcli count --new 1.hyll 2.hyll
    fails 1 salt pfcli compare --each 1.hyll 1.hyll 2.hyll
}

@test "compare --each agrees with comm, in the order given" {
    make_days --exact
    local day both
    for day in 2026-11-0{3,1,2}; do
        both=$(comm -12 2026-11-01 "$day" | wc -l)
        awk -v name="$day.hyll" -v n="$both" -v OFS='\t' \
            'BEGIN { print name, n, n, n, sprintf("%.6f", n / 3000) }'
    done >expected
    pfcli compare --each 2026-11-0{1,3,1,2}.hyll | diff expected -
}

@test "each row of compare --each is what compare says, at any mix of precisions" {
    make_days
    users 1 4000 | pfcli add --precision=16 first.hyll
    users 3001 9000 | pfcli add --exact 2-exact.hyll
    users 2001 30000 | pfcli add --precision=15 2-fine.hyll
    local name
    for name in 2*.hyll; do
        pfcli compare first.hyll "$name" | awk -v name="$name" -v OFS='\t' '{ row[$1] = $2 } END {
            share = sprintf("%.6f", row["both"] / row["a"])
            print name, row["both"], row["both_low"], row["both_high"], share }'
    done >expected
    pfcli compare --each - 2*.hyll <first.hyll | diff expected -
}

@test "compare --each gives an empty FIRST a share of 0, and escapes names" {
    pfcli add empty.hyll </dev/null
    users 1 10 | pfcli add $'a\tb'
    same "$(pfcli compare --each empty.hyll $'a\tb')" $'a\\tb\t0\t0\t0\t0.000000'
}

@test "compare --each prints nothing unless it can read every operand" {
    users 1 10 | pfcli add a.hyll
    fails 2 'two sketches or more, not 1' pfcli compare --each a.hyll
    fails 2 'only one of the sketches' pfcli compare --each a.hyll - a.hyll -
    fails 1 missing.hyll pfcli compare --each a.hyll a.hyll missing.hyll
    fails 1 'would be an estimate' pfcli compare --each --exact a.hyll a.hyll
}
