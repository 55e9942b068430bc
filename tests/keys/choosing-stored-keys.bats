#!/usr/bin/env bats
# Names with {} as sources, and --by and --where on stored sketches.

load ../support/helpers

DAYS=(2026-10-30 2026-10-31 2026-11-01 2026-11-02)
PAGES=(/ '/a b' /é)

# Leaves one/DAY/N.hyll for each page N, plain/DAY.hyll with all pages, and days/DAY.hyll with keys.
make_days() {
    local d p
    mkdir days plain
    for d in "${!DAYS[@]}"; do
        mkdir -p "one/${DAYS[d]}"
        for p in "${!PAGES[@]}"; do
            users $((d * 7 + p * 20)) $((d * 9 + p * 31 + 10)) |
                pfcli add - >"one/${DAYS[d]}/$p.hyll"
            printf '%s\t%s\n' "${PAGES[p]}" "$(<"one/${DAYS[d]}/$p.hyll")"
        done >"days/${DAYS[d]}.hyll"
        pfcli merge "one/${DAYS[d]}"/* >"plain/${DAYS[d]}.hyll"
    done
}

# row KEY FILE...
row() {
    printf '%s\t%s\n' "$1" "$(pfcli count "${@:2}")"
}

@test "a name with {} gives back the keys that add wrote, and finds nothing else" {
    printf '%s\t%s\t%s\n' a/b .x 1 '%41 é' - 2 'a~b' 'c\d' 3 'a~b' 'c\d' 4 >in
    local name
    for name in 'out/{}/{}.hyll' 'o*[t/{}~{}' 'dot/{}/.{}'; do
        pfcli add -d $'\t' -f 3 --by 1,2 "$name" in
        touch out/{.pfcli-lock,README,a%2Fb/{.~0.x.hyll.pfcli-new,x.hyll~,%41.hyll}}
        mkdir -p out/a%2Fb/folder.hyll dot/a%2Fb
        touch dot/a%2Fb/.x.pfcli-new
        same "$(pfcli count --each "$name")" "$(pfcli distinct -d $'\t' -f 3 --by 1,2 in)"
        same "$(pfcli count "$name")" 4
        same "$(pfcli merge "$name")" "$(pfcli add -d $'\t' -f 3 --by 1,2 - in)"
    done
    pfcli inspect --report=json 'out/{}/{}.hyll' | grep -F '%41 é'
    same "$(pfcli compare 'out/{}/{}.hyll' 'dot/{}/.{}' | grep -cw 4)" \
        "$(pfcli compare <(seq 4 | pfcli add -) <(seq 4 | pfcli add -) | grep -cw 4)"
}

@test "keys that were cut to fit a name are found, and stay apart" {
    printf '%0300d\t%s\n' 1 a 2 b | tr 0 / | pfcli add -f 2 --by 1 'out/{}.hyll'
    same "$(pfcli count --each 'out/{}.hyll' | wc -l)" 2
}

@test "a name that exists is that file, and no match is an error" {
    seq 3 | pfcli add - >'{}.hyll'
    seq 9 | pfcli add - >a.hyll
    same "$(pfcli count '{}.hyll')" 3
    fails 1 'no/{}.hyll: no file has such a name' pfcli count 'no/{}.hyll'
    same "$(pfcli count --ignore-missing 'no/{}.hyll' a.hyll)" 9
    same "$(pfcli count --ignore-missing --each 'no/{}.hyll')" ''
}

@test "--by month takes the period from keys or from names" {
    make_days
    local expected
    expected=$(row 2026-10 plain/2026-10*; row 2026-11 plain/2026-11*)
    same "$(pfcli count --by month 'days/{}.hyll')" "$expected"
    same "$(pfcli count --by month days/*.hyll)" "$expected"
    same "$(pfcli count --by month plain/*.hyll)" "$expected"
    same "$(pfcli count --by 1:month 'plain/{}.hyll')" "$expected"
    fails 1 'it has no keys' pfcli count --by 1:month plain/*.hyll
    same "$(pfcli count --by month one/*/*.hyll)" "$expected"
    same "$(pfcli merge --by 2,1 'days/{}.hyll' | pfcli count --by month)" "$expected"
    same "$(pfcli count --by year 'plain/{}.hyll')" "$(row 2026 plain/*)"
    same "$(pfcli count --by week plain/*)" \
        "$(row 2026-W44 plain/2026-1{0*,1-01*}; row 2026-W45 plain/*02.hyll)"
    same "$(pfcli count --by 1- 'days/{}.hyll')" "$(pfcli count --each 'days/{}.hyll')"
}

@test "--where filters rows and unions, and sees keys unescaped" {
    make_days
    local p
    same "$(pfcli count --by 2 --where 'day>=2026-11-01' 'days/{}.hyll')" \
        "$(for p in 0 1 2; do row "${PAGES[p]}" one/2026-11*/$p.hyll; done)"
    same "$(pfcli count --where 'day>=2026-11-01' plain/*)" "$(pfcli count plain/2026-11*)"
    same "$(pfcli count --each --where month=2026-10 plain/*)" \
        "$(pfcli count --each plain/2026-10*)"
    same "$(pfcli count --where '2=/a *' --where 'year<2027' 'days/{}.hyll')" \
        "$(pfcli count one/*/1.hyll)"
    printf 'a\001b\t1\nc\t2\n' | pfcli add -f 2 --by 1 - >odd
    same "$(pfcli count --where $'1=a\001b' odd)" 1
}

@test "merge regroups into files, and --flatten unites the keys" {
    make_days
    pfcli merge --by month,2 -o 'months/{}.hyll' 'days/{}.hyll'
    same "$(pfcli count --each months/2026-11.hyll)" "$(pfcli count --each days/2026-11*)"
    pfcli merge -o 'copy/{}.hyll' 'days/{}.hyll'
    same "$(pfcli count --each 'copy/{}.hyll')" "$(pfcli count --each 'days/{}.hyll')"
    pfcli merge --by 2 -o pages.hyll 'days/{}.hyll'
    same "$(pfcli count --each pages.hyll)" "$(pfcli count --each days/*)"
    pfcli merge --flatten --where month=2026-10 -o all.hyll 'days/{}.hyll'
    pfcli merge plain/2026-10* | cmp - all.hyll

    cp pages.hyll before
    fails 1 'would empty' pfcli merge --replace --by 1 --where 1=x -o pages.hyll days/*
    pfcli merge --replace --by 1 -o pages.hyll pages.hyll
    cmp before pages.hyll
    pfcli merge --replace --by 1 --where 1=/ -o pages.hyll pages.hyll
    same "$(pfcli count --each pages.hyll)" "$(row / one/*/0.hyll)"

    cp -r copy copy-before
    fails 1 'among the sources' pfcli merge --replace --where 2=/ -o 'copy/{}.hyll' 'copy/{}.hyll'
    pfcli merge --replace -o 'copy/{}.hyll' 'copy/{}.hyll'
    diff -r copy-before copy
}

@test "what a selection cannot give is an error" {
    make_days
    pfcli merge --by week plain/* >weeks
    fails 1 'weeks: weeks cannot be grouped into months' pfcli count --by month weeks
    fails 1 'days cannot be grouped into hours' pfcli count --by hour plain/*
    fails 1 'no key column 3' pfcli count --by 3 'days/{}.hyll'
    fails 1 'hold a period' pfcli count --by day <days/2026-11-01.hyll
    fails 1 "no key column is called 'path'; the columns are week" pfcli count --by path weeks
    fails 2 "not '0'" pfcli count --by 0 weeks
    fails 2 'not with a number' pfcli count --where 'day>5' weeks
    echo damage >>days/2026-10-30.hyll
    fails 1 'not a sketch' pfcli count --where month=2026-11 days/*
}

@test "the key - stays, and a value that looks like a period moves nothing" {
    printf '%s\t%s\t%s\n' - x 1 2026-11-03 1999 2 2026-11-03 2020-01-01 3 2026-12-01 x 4 >in
    pfcli add -f 3 --by 1,2 - in >keys
    same "$(pfcli count --by month keys)" $'-\t1\n2026-11\t2\n2026-12\t1'
    tail -n 2 keys >stray
    same "$(pfcli count --by month stray)" $'2026-11\t1\n2026-12\t1'
    fails 1 "'x' is no period" pfcli count --by 2:month stray
    same "$(pfcli count --by 1:month stray)" $'2026-11\t1\n2026-12\t1'
}

@test "an empty day fits among days with keys, and is a row among those without" {
    make_days
    local before
    before=$(pfcli count --each 'days/{}.hyll')
    pfcli add - </dev/null | tee days/2026-10-01.hyll >plain/2026-10-01.hyll
    same "$(pfcli count --each 'days/{}.hyll')" "$before"
    same "$(pfcli count --by 1,2 'days/{}.hyll')" "$before"
    same "$(pfcli merge 'days/{}.hyll' | pfcli count --each)" "$before"
    same "$(pfcli count --each 'plain/{}.hyll' | sed -n 1p)" $'2026-10-01\t0'
}

@test "windows follow the column that holds periods" {
    make_days
    local d p
    same "$(pfcli count --window 2 'days/{}.hyll')" "$(
        for p in 0 1 2; do
            for d in 0 1 2 3; do
                row "${DAYS[d]}"$'\t'"${PAGES[p]}" "one/${DAYS[d]}/$p.hyll" \
                    "one/${DAYS[d ? d - 1 : 0]}/$p.hyll"
            done
        done
    )"
}

@test "threads give the same groups" {
    seq 3000 | awk '{ print $1 % 200 "\t" $1 % 7 "\t" $1 }' >in
    mkdir many
    pfcli add --format=ascii -f 3 --by 1,2 - in | awk '{ print $2 "\t" $3 >"many/" $1 }' FS='\t'
    same "$(pfcli count -j 3 --by 2 'many/{}')" "$(pfcli distinct --precision 14 -f 3 --by 2 in)"
    same "$(pfcli merge --format=ascii -j 3 --by 2 'many/{}')" \
        "$(pfcli add --format=ascii -f 3 --by 2 - in)"
    same "$(pfcli count -j 3 --by 2 'many/{}' | cut -f 1 | xargs)" '0 1 2 3 4 5 6'
}

@test "a period of another kind after = is refused, since it could never match" {
    fails 2 "'2026-11' is another kind of period" pfcli count --where day=2026-11 missing
    fails 2 "'2026-11-03' is another kind" pfcli distinct --log --where 'month!=2026-10|2026-11-03' missing
    echo a | pfcli add 2026-11-03.hyll
    same "$(pfcli count --where month=2026-11 --where 'day=2026-11*' 2026-11-03.hyll)" 1
}

@test "--replace knows its own name with {} under any spelling" {
    printf 'a x\nb y\n' | pfcli add -f 2 --by 1 'keys/{}.hyll'
    ln -s keys link
    local source
    for source in './keys/{}.hyll' "$PWD/link/{}.hyll"; do
        fails 1 'cannot filter' pfcli merge --replace --where 1=a -o 'keys/{}.hyll' "$source"
    done
}

@test "every command that advises --max-memory takes it" {
    seq 100000 | pfcli add --exact big.hyll
    fails 1 'raise --max-memory' pfcli inspect --max-memory=1K big.hyll
    fails 1 'raise --max-memory' pfcli compare --max-memory=1K big.hyll big.hyll
}
