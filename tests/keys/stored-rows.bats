#!/usr/bin/env bats
# Stored sketches as rows: where names and periods come from, whatever the order of the sources.

load ../support/helpers

# table FIRST_DAY LAST_DAY: on day N, site a has the users 1 to N, and site b the user 1.
table() {
    local day user
    echo site,time,user
    for day in $(seq "$1" "$2"); do
        for user in $(seq "$day"); do
            echo "a,2026-11-0${day}T12:00:00,$user"
        done
        echo "b,2026-11-0${day}T12:00:00,1"
    done
}

store() {
    pfcli add --csv -f user --by site,time:day "$@"
}

@test "sketches without names take those of later ones, in files and on a pipe" {
    table 1 2 | store --format=ascii old
    table 3 3 | store new
    same "$(pfcli count --by site old new)" $'a\t3\nb\t1'
    same "$(pfcli count --by SITE <(cat old) <(cat new))" $'a\t3\nb\t1'
    for _ in $(seq 3000); do echo old; done | xargs cat >long
    cat new >>long
    same "$(pfcli count --where site=a --by day < <(cat long))" \
        $'2026-11-01\t1\n2026-11-02\t2\n2026-11-03\t3'
    same "$(pfcli count --where site=b long)" 1
    fails 1 "no key column is called 'site'; the columns are 1,2" pfcli count --by site old
}

@test "a column that lies in plain file names is refused with the {} form" {
    table 1 2 | store 'd/{}/{}.hyll'
    fails 1 "as in 'd/{}/{}.hyll'" pfcli count --by site d/*/*.hyll
    same "$(pfcli count --by day d/*/*.hyll)" $'2026-11-01\t1\n2026-11-02\t2'
}

@test "a column of periods is found by its field, too" {
    table 1 2 | store all
    same "$(pfcli count --by time:month all)" $'2026-11\t2'
    same "$(pfcli count --where 'time<2026-11-02' all)" 1
}

@test "a report without rows keeps its headings" {
    table 1 2 | store all
    same "$(pfcli count -q --by day,site --where site=c --report=csv all | cut -d, -f 1,2)" day,site
}

@test "two files for one day are no two rows of a window" {
    seq 2 | pfcli add 2026-11-01T0300.hyll
    seq 3 | pfcli add 2026-11-01T0400.hyll
    fails 1 'for the same day; unite them with --by day' pfcli count --window 2 ./*.hyll
    same "$(pfcli count --window 2 --by day ./*.hyll)" $'2026-11-01\t3'
}

@test "threads share the keys of one long file, and of a few long ones" {
    seq 160000 | awk '{ print $1 % 8 "\t" $1 "\t" $1 % 3 "\t" $1 % 5 }' >in
    pfcli add -f 4 --by 1,2,3 one in
    pfcli add -f 4 --by 1,2,3 'few/{}.hyll' in
    same "$(pfcli count -j 3 --by 3 one)" $'0\t5\n1\t5\n2\t5'
    same "$(pfcli count -j 3 --by 3 'few/{}.hyll')" $'0\t5\n1\t5\n2\t5'
    echo damage | tee -a few/{1,7}.hyll >/dev/null
    fails 1 'few/1.hyll: ' pfcli count -j 3 --by 3 'few/{}.hyll'
}

@test "a file that --where leaves out still lends its names" {
    table 1 1 | store new
    table 2 2 | store --format=ascii old
    same "$(pfcli count --each --where 'day>2026-11-01' --report=csv old new | cut -d, -f 1-3)" \
        $'site,day,estimate\na,2026-11-02,2\nb,2026-11-02,1'
}

@test "a condition on ports that look like years expires nothing" {
    printf 'port,user\n2020,a\n2049,b\n' | pfcli add --csv -f user --by port ports.hyll
    fails 1 'would empty DEST' pfcli merge --replace --where 'port>=3000' -o ports.hyll ports.hyll
    same "$(pfcli count ports.hyll)" 2
}

@test "--at takes no other column's - for the period, and is content with an emptied file" {
    table 1 2 | sed 's/^b,/-,/' | store 'd/{}.hyll'
    same "$(pfcli count --by site --at 2026-11-02 'd/{}.hyll')" $'-\t1\na\t2'
    pfcli add empty.hyll </dev/null
    same "$(pfcli count --at 2026-11-02 empty.hyll)" ''
}

@test "small sketches are united by key among large ones and long keys, and keep to the limit" {
    # Key N has N % 4 + 1 users in all. The key "big" has dense sketches.
    awk 'BEGIN {
        for (part = 0; part < 8; part++) {
            for (n = 0; n < 3000; n++)
                printf "%d\t%0" (n % 100 ? 5 : 3000) "d\tu%d\n", part, n, part % (n % 4 + 1)
            for (n = 0; n < 2000; n++)
                print part "\t01500big\t" n
        }
    }' >in
    pfcli add --precision 14 -f 3 --by 1,2 'parts/{}.hyll' in
    cut -f 2,3 in | grep -v big | sort -u | cut -f 1 | LC_ALL=C sort | uniq -c |
        awk '{ print $2 "\t" $1 }' >expected
    local threads
    for threads in 1 2 3; do
        pfcli count -j "$threads" --by 2 'parts/{}.hyll' >counted
        grep -v big counted | cmp - expected
        same "$(grep big counted | cut -f 2)" "$(seq 0 1999 | pfcli distinct --precision 14)"
        fails 1 '.hyll: too many groups' pfcli count -j "$threads" --max-memory 1M --each 'parts/{}.hyll'
    done
}
