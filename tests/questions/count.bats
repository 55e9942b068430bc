#!/usr/bin/env bats
# count, with its rows and windows. Sets this small are counted exactly.

load ../support/helpers

# sketch FILE FIRST LAST
sketch() {
    users "$2" "$3" | pfcli add "$1"
}

# keyed KEY FIRST LAST: a line of a stream. A space in KEY separates columns.
keyed() {
    printf '%s\t%s\n' "${1// /$'\t'}" "$(users "$2" "$3" | pfcli add -)"
}

# rows ARGUMENT...: what count prints, on one line, with = for TAB.
rows() {
    pfcli count "$@" | tr '\t' = | paste -s -d ' '
}

@test "count prints the union's estimate and a newline" {
    sketch a.hyll 1 4
    users 3 9 | pfcli add --format redis b.hyll
    pfcli count a.hyll b.hyll a.hyll | cmp - <(echo 9)
    same "$(pfcli add - /dev/null | pfcli count)" 0
}

@test "--each gives a row for each file, in the order given" {
    sketch z.hyll 1 4
    sketch a.hyll 3 9
    pfcli add empty.hyll /dev/null
    cat z.hyll a.hyll >joined
    same "$(rows --each z.hyll empty.hyll a.hyll joined z.hyll)" \
        'z.hyll=4 empty.hyll=0 a.hyll=7 joined=9 z.hyll=4'
    same "$(rows --each <a.hyll)" -=7
}

@test "--ignore-missing gives a missing file a row of 0" {
    sketch a.hyll 1 4
    same "$(rows --ignore-missing gone.hyll)" 0
    same "$(rows --each --ignore-missing a.hyll gone.hyll)" 'a.hyll=4 gone.hyll=0'
    same "$(rows --window 2 --ignore-missing a.hyll gone.hyll gone.hyll)" \
        'a.hyll=4 gone.hyll=4 gone.hyll=0'
}

@test "--window and --cumulative go by rows when names are not periods" {
    sketch c 1 2
    sketch b 2 5
    sketch a 11 18
    same "$(rows --window 1 c b a)" 'c=2 b=4 a=8'
    same "$(rows --window 2 c b a)" 'c=2 b=5 a=12'
    same "$(rows --window 2147483647 c b a)" 'c=2 b=5 a=13'
    same "$(rows --cumulative c b a)" 'c=2 b=5 a=13'
}

@test "files named after periods come in time order, whatever their folder" {
    mkdir new old.d
    sketch new/2027-01-01.hyll 1 2
    sketch old.d/2026-12-31.hyll 2 5
    same "$(rows --each new/* old.d/*)" 'old.d/2026-12-31.hyll=4 new/2027-01-01.hyll=2'
    same "$(rows --cumulative new/* old.d/*)" 'old.d/2026-12-31.hyll=4 new/2027-01-01.hyll=5'
}

@test "a missing hour, day, week or month does not stretch the window" {
    local periods first second fourth
    for periods in '2026-12-31T23 2027-01-01T00 2027-01-01T02' '2028-02-28 2028-02-29 2028-03-02' \
        '2026-W53 2027-W01 2027-W03' '2026-12 2027-01 2027-03'; do
        read -r first second fourth <<<"$periods"
        sketch "$first" 1 1
        sketch "$second" 2 3
        sketch "$fourth" 4 7
        { keyed "$fourth" 4 7 && keyed "$first" 1 1 && keyed "$second" 2 3; } >stream
        same "$(rows --window 2 "$fourth" "$first" "$second")" "$first=1 $second=3 $fourth=4"
        same "$(rows --window 2 stream)" "$first=1 $second=3 $fourth=4"
        same "$(rows --window 3 stream)" "$first=1 $second=3 $fourth=6"
        same "$(rows --window 4 stream)" "$first=1 $second=3 $fourth=7"
    done
}

# windows NAME...: gives the files 1, 2, 4... users of their own, so that each count of a window of
# 2 says which files are in it, and prints those counts.
windows() {
    local name first=1
    for name; do
        mkdir -p "$(dirname "$name")"
        sketch "$name" "$first" $((2 * first - 1))
        ((first *= 2))
    done
    pfcli count --window 2 "$@" | cut -f 2 | paste -s -d ' '
    rm "$@"
}

@test "the period may be anywhere in a file's name" {
    local form names day
    for form in u-@.hyll @_u.hyll web01.@.hyll @/total.hyll day=@/u.hyll a%20@.hyll \
        2026-11/@.hyll backup-2026-12-01/@.hyll @/plan-2025-01-01.hyll v2025-01-01/u@ \
        @/part-0001-02.hyll; do
        names=()
        for day in 04 01 02; do
            names+=("${form/@/2026-11-$day}")
        done
        same "$form $(windows "${names[@]}")" "$form 2 6 1"
    done
    same "$(windows 2026-11-01T{04,01,02}.hyll)" '2 6 1'
    same "$(windows 2026-11-01T10:{04,01,02}.hyll)" '2 6 1'
    same "$(windows u-2027-W03.hyll u-2026-W53.hyll u-2027-W01.hyll)" '2 6 1'
    same "$(windows 2027-03/u.hyll 2026-12/u.hyll 2027-01/u.hyll)" '2 6 1'
}

@test "numbers that only look like periods leave the files in their order" {
    same "$(windows part-0001-09 part-0001-01 part-0001-05)" '1 3 6'
    same "$(windows id12026-11-09 id12026-11-01 id12026-11-05)" '1 3 6'
    same "$(windows 2026-11-091 2026-11-011 2026-11-051)" '1 3 6'
    same "$(windows 7f-2041-09ab 7f-2041-01cd 7f-2041-05ef)" '1 3 6'
}

@test "names that differ apart from their period are separate series if a period occurs twice" {
    same "$(windows {east,west}/2026-11-0{1,2}.hyll)" '1 3 4 12'
    same "$(windows 2026-11-0{1,2}/{west,east}.hyll)" '1 5 2 10'
    same "$(windows 2026-11-01/{west,east}.hyll)" '1 2'
    same "$(windows 2026-11-0{1,2}/{index,post-2024-05-01}.hyll)" '1 5 2 10'
    same "$(windows 2026-11-0{1,2}/{a-2024-05-01,b-2024-05-02}.hyll)" '1 5 2 10'
    same "$(windows {a-2024-05-01,b-2024-05-02}/2026-11-0{1,2}.hyll)" '1 3 4 12'
    same "$(windows old/2026-11-01.hyll new/u-2026-11-02.hyll)" '1 3'
}

@test "a file that is named twice does not part a series" {
    mkdir old new
    sketch old/2026-11-01 1 1
    sketch new/2026-11-02 2 3
    same "$(pfcli count --cumulative old/* new/* old/* | cut -f 2 | xargs)" '1 1 3'
}

@test "a series goes on from one year's, month's or week's folder to the next" {
    same "$(windows {a,b}/{2026-12/2026-12-31,2027-01/2027-01-01})" '1 3 4 12'
    same "$(windows {a,b}/{2026/2026-12-31,2027/2027-01-01})" '1 3 4 12'
    same "$(windows {a,b}/{2026/12/2026-12-31,2027/01/2027-01-01})" '1 3 4 12'
    same "$(windows {a,b}/{2026-W45/2026-11-08,2026-W46/2026-11-09})" '1 3 4 12'
}

@test "the key - stands alone, and the other rows keep the calendar" {
    printf '%s\n' a,2026-11-01 b,2026-11-02 c,2026-11-20 d, e, >input
    local form
    for form in 'days/{}.hyll' 'u-{}_all.hyll' 'folders/{}/u.hyll' 'old-2026-12-01/{}'; do
        pfcli add -d , -f 1 --by 2:day "$form" input
        set -- "${form%%\{*}"{%2D,2026-11-20,2026-11-01,2026-11-02}"${form##*\}}"
        same "$(rows --window 7 "$@")" "$1=2 $3=1 $4=2 $2=1"
        same "$(rows --cumulative "$@")" "$1=2 $3=1 $4=2 $2=3"
    done
    same "$(windows {%2D,a}/{%2D,2026-11-01,2026-11-02}.hyll)" '1 2 6 8 16 48'

    pfcli add -d , -f 1 --by 2:day --format=ascii - input >stream
    same "$(rows --window 7 stream)" '-=2 2026-11-01=1 2026-11-02=2 2026-11-20=1'
    sed 'h; s/^/x\t/p; g; s/^/y\t/' stream >sites
    same "$(pfcli count --cumulative sites | cut -f 3 | xargs)" '2 1 2 3 2 1 2 3'
}

@test "a long window is the count of the files in it, sparse or dense" {
    local number files=()
    for number in {1..220}; do
        files+=("$number")
        sketch "$number" $((number * 40)) $((number * 40 + (number % 50 ? 100 : 3000)))
    done
    for number in {1..220}; do
        pfcli count "${files[@]:number > 70 ? number - 70 : 0:number > 70 ? 70 : number}"
    done >expected
    same "$(wc -l <expected)" 220
    pfcli count --window 70 "${files[@]}" | cut -f 2 | diff expected -
}

@test "a name with no period, or with another kind, has no place in a series" {
    sketch 2026-11-09 1 1
    sketch 2026-11-01 2 3
    local other question
    for other in total 2026-11 2026-02-30 %2D5; do
        sketch "$other" 4 7
        for question in --window=2 --cumulative --new --at=2026-11-01; do
            fails 1 period pfcli count "$question" 2026-11-09 2026-11-01 "$other"
        done
        same "$(rows --each 2026-11-09 2026-11-01 "$other")" "2026-11-09=1 2026-11-01=2 $other=4"
    done
    mkdir old-2026-12-01
    cp 2026-11-09 2026-11-01 total old-2026-12-01
    fails 1 total pfcli count --window 2 old-2026-12-01/*
}

@test "keys with no period make no series" {
    { keyed - 1 1 && keyed a 2 3 && keyed b 3 4; } >words
    local question
    for question in --window=2 --cumulative --new --at=2026-11-01; do
        fails 1 period pfcli count "$question" words
    done
}

@test "every window is the count of the files in it, sparse or dense" {
    local day length files=()
    for day in 01 02 03 05 06 07 08 09 14 15 16 18; do
        files+=("2026-11-$day.hyll")
        sketch "2026-11-$day.hyll" "${day#0}00" $((${day#0} * 100 + ${day#0} ** 3))
    done
    for length in 1 2 3 5 7 30; do
        for day in "${files[@]}"; do
            day=$((10#${day:8:2}))
            seq -f '2026-11-%02.0f.hyll' $((day - length + 1)) "$day" |
                xargs pfcli count --ignore-missing
        done >expected
        same "$(wc -l <expected)" ${#files[@]}
        pfcli count --window "$length" "${files[@]}" | cut -f 2 | diff expected -
    done
}

@test "names with a time of day are minutes, unless --by makes them coarser" {
    sketch 2026-11-01T10:00.hyll 1 1
    sketch 2026-11-01T10:15.hyll 2 3
    sketch 2026-11-01T11:00.hyll 4 7
    same "$(pfcli count --window 15 ./*.hyll | cut -f 2 | xargs)" '1 2 4'
    same "$(pfcli count --window 60 ./*.hyll | cut -f 2 | xargs)" '1 3 6'
    same "$(rows --window 2 --by hour ./*.hyll)" '2026-11-01T10=3 2026-11-01T11=7'
}

@test "keys come in byte order, and equal keys are united across files" {
    { keyed b 1 2 && keyed é 1 1 && keyed B 1 3 && keyed b 2 4; } >one
    { keyed a 1 5 && keyed b 10 11; } >two
    same "$(rows --each one two)" 'B=3 a=5 b=6 é=1'
    same "$(rows one two)" 7
}

@test "each value of the earlier columns has its own windows" {
    {
        keyed '/a 2026-11-01' 1 1
        keyed '/ab 2026-11-02' 21 28
        keyed '/a 2026-11-02' 2 3
        keyed '/ab 2026-11-04' 31 33
        keyed '/a 2026-11-03' 4 7
    } >stream
    same "$(pfcli count --window 2 stream | cut -f 1,3 | xargs)" '/a 1 /a 3 /a 6 /ab 8 /ab 3'
    same "$(pfcli count --cumulative stream | cut -f 1,3 | xargs)" '/a 1 /a 3 /a 7 /ab 8 /ab 11'
}

@test "files, a stream and distinct --by give the same rows" {
    local log=$SOURCE/samples/access.log
    pfcli add --log --by day 'days/{}.hyll' "$log"
    pfcli add --log --by day - "$log" >stream
    pfcli distinct --precision=14 --log --by day "$log" | diff - <(pfcli count --each stream)
    pfcli count --window 3 days/* | sed 's/^days.//; s/\.hyll//' >files
    pfcli count --window 3 stream | diff files -
    same "$(wc -l <files)" 7
}

@test "a mapper with no input adds no row, but other changes of columns are errors" {
    pfcli add - /dev/null >idle
    keyed a 1 2 >one
    keyed 'a b' 1 2 >two
    sketch bare 1 2
    same "$(rows --each idle one idle)" a=2
    fails 1 'pfcli: two: *from 1 to 2' pfcli count --each one two
    fails 1 'pfcli: bare: *from 1 to 0' pfcli count --each one bare
    fails 1 'pfcli: one: *from 0 to 1' pfcli count --each bare one
}

@test "--max-memory bounds keys and windows" {
    local number
    for number in {1..8}; do
        sketch "$number.hyll" "${number}0000" "${number}9999"
        keyed "$number" "${number}0000" "${number}9999"
    done >stream
    fails 1 --max-memory pfcli count --each --max-memory 64K stream
    fails 1 --max-memory pfcli count --window 8 --max-memory 64K ./*.hyll
    same "$(pfcli count --window 2 --max-memory 64K ./*.hyll | wc -l)" 8
}

@test "a saturated sketch is an error wherever it would be estimated" {
    sketch a.hyll 1 2
    { printf HYLLd && printf 'c%.0s' {1..16384}; } >full.hyll
    fails 1 saturated pfcli count a.hyll full.hyll
    fails 1 'full.hyll: saturated' pfcli count --each a.hyll full.hyll
    fails 1 'full.hyll: saturated' pfcli inspect a.hyll full.hyll
    fails 1 'full.hyll: saturated' pfcli compare a.hyll full.hyll
}
