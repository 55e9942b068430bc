#!/usr/bin/env bats
# compare, from the outside. tests/unit/overlap-test.c measures its precision.

load ../support/helpers

# compare_ranges FIRST LAST FIRST LAST: sets a variable for each row.
compare_ranges() {
    users "$1" "$2" | pfcli add - >a.hyll
    users "$3" "$4" | pfcli add --format redis - >b.hyll
    pfcli compare a.hyll b.hyll >rows
    read -r a b union both both_low both_high only_a only_b jaccard < <(cut -f 2 rows | xargs)
    ((both_low <= both && both <= both_high && both_high <= a && both_high <= b))
}

# near ACTUAL EXPECTED TOLERANCE
near() {
    (($1 >= $2 - $3 && $1 <= $2 + $3)) || same "$1" "within $3 of $2"
}

@test "compare prints its rows in order, and is exact for tiny sets" {
    compare_ranges 1 3 3 6
    same "$(cut -f 1 rows | xargs)" 'a b union both both_low both_high only_a only_b jaccard'
    same "$a $b $union $both $only_a $only_b $jaccard" '3 4 6 1 2 3 0.166667'
}

@test "a, b and union are what count says, and the parts are near the truth" {
    compare_ranges 1 60000 40001 90000
    same "$a $b $union" "$(pfcli count a.hyll) $(pfcli count b.hyll) $(pfcli count ./?.hyll)"
    ((both_low <= 20000 && 20000 <= both_high && both_high - both_low < 2000))
    near "$only_a" 40000 1000
    near "$only_b" 30000 1000
    [[ $jaccard == 0.2[12]* ]]
}

@test "swapping the sketches swaps the sides" {
    compare_ranges 1 50000 48001 53000
    local forward="$a $b $union $both $both_low $both_high $only_a $only_b"
    compare_ranges 48001 53000 1 50000
    same "$b $a $union $both $both_low $both_high $only_b $only_a" "$forward"
    near "$union" 53000 1500
}

@test "empty sets share nothing" {
    compare_ranges 1 0 1 0
    same "$(cut -f 2 rows | xargs)" '0 0 0 0 0 0 0 0 0.000000'
    compare_ranges 1 0 1 5000
    same "$both_high $only_a $only_b $jaccard" "0 0 $b 0.000000"
}

@test "equal sets share everything" {
    local size
    for size in 1 500 200000; do
        compare_ranges 1 "$size" 1 "$size"
        same "$both $both_high $only_a $only_b $jaccard" "$a $a 0 0 1.000000"
    done
}

@test "disjoint sets have an interval that reaches 0" {
    compare_ranges 1 100000 100001 200000
    same "$both_low" 0
    ((both_high < 2000))
}

@test "a subset has nothing of its own" {
    compare_ranges 1 100000 1 10000
    same "$both $only_b $union" "$b 0 $a"
    near "$only_a" 90000 2000
}

@test "standard input and streams are taken as their unions" {
    compare_ranges 1 20 11 40
    seq 1 20 | sed 's/.*/& user:&/' | pfcli add -f 2 --by 1 - | pfcli compare - b.hyll | diff rows -
    same "$a $b $union" '20 30 40'
}

@test "json and chart show the same figures" {
    need jq
    compare_ranges 1 6000 4001 9000
    pfcli compare --report=json a.hyll b.hyll | jq -r 'to_entries[] | "\(.key) \(.value)"' |
        awk '{ printf $1 == "jaccard" ? "%s\t%.6f\n" : "%s\t%s\n", $1, $2 }' |
        diff <(cat rows && printf 'exact\tfalse\n') -
    LC_ALL=C pfcli compare --report=chart a.hyll b.hyll >chart
    awk '{ print $1 "\t" $2 }' chart | diff rows -
    same "$(grep -c '#$' chart)" 8
}

@test "on sets of up to a million, compare beats subtraction and its interval holds" {
    [[ ${PFCLI_LONG_TESTS-} ]] || skip 'takes over a minute: make check-long'
    overlap-test 1000
}

# store ARGUMENT... <<<'DAY USER...': adds each line's users under its day.
store() {
    awk 'BEGIN { print "date,user" } { for (i = 2; i <= NF; i++) print $1 "," $i }' |
        pfcli add --exact --csv -f user --by date:day "$@"
}

# Two weeks, which start on the 2nd and the 9th.
cohorts() {
    printf '%s\n' '2026-11-02 a b' '2026-11-03 c d' '2026-11-09 e' | store 'signed-up/{}.hyll'
    printf '%s\n' '2026-11-02 a b' '2026-11-04 a c' '2026-11-10 d e x' | store "$1"
}

@test "--each has a row for each file of a {}, under its key" {
    cohorts 'active/{}.hyll'
    local compare=(pfcli compare --each signed-up/2026-11-02.hyll 'active/{}.hyll')
    same "$("${compare[@]}" | cut -f 1,2,5 | xargs)" \
        '2026-11-02 2 1.000000 2026-11-04 1 0.500000 2026-11-10 0 0.000000'
    [[ $("${compare[@]}" --report=csv | head -n 1) == day,* ]]
    same "$("${compare[@]}" --where 'day<2026-11-05' | cut -f 1,2 | xargs)" '2026-11-02 2 2026-11-04 1'
    same "$("${compare[@]}" signed-up/2026-11-03.hyll | cut -f 1 | xargs)" \
        '2026-11-02 2026-11-04 2026-11-10 signed-up/2026-11-03.hyll'
}

@test "--by gives a row for each pair of keys, wherever they are stored" {
    local active
    for active in 'active/{}.hyll' active.hyll; do
        cohorts "$active"
        pfcli compare --each --by week 'signed-up/{}.hyll' "$active" | cut -f 1-3,6 | tr '\t' ' ' >rows
        diff - rows <<'END'
2026-W45 2026-W45 3 0.750000
2026-W45 2026-W46 1 0.250000
2026-W46 2026-W45 0 0.000000
2026-W46 2026-W46 1 1.000000
END
    done
    [[ $(pfcli compare --by week --report=csv 'signed-up/{}.hyll' active/*) == first_week,week,* ]]
}

@test "--where selects from both sides, and says if it leaves one nothing" {
    cohorts active.hyll
    local sides=('signed-up/{}.hyll' active.hyll)
    same "$(pfcli compare --where week=2026-W45 "${sides[@]}" | head -n 4 | xargs)" 'a 4 b 3 union 4 both 3'
    pfcli compare --where day=2026-11-03 "${sides[@]}" >rows 2>said
    same "$(head -n 2 rows | xargs)" 'a 2 b 0'
    [[ $(<said) == *active.hyll*--where* ]]
    fails 1 'day' pfcli compare --by nothing "${sides[@]}"
}
