#!/usr/bin/env bats
# Questions about time: several windows, --at, and conditions that choose the rows to print.

load ../support/helpers

# Each day's users of a site are a power of two in number, and only user 0 comes back, so that a
# count says which days are in it. Leaves d/SITE/DAY.hyll, and the same keys in the file `all`.
make_sites() {
    local site day first last user
    while read -r site day first last; do
        for user in 0 $(seq "$first" "$last"); do
            echo "$site,$day,$user"
        done
    done <<END | cat <(echo site,at,user) - >input
a 2026-10-30 1 1
a 2026-11-01 2 3
a 2026-11-02 4 7
a 2026-11-05 8 15
b 2026-11-01 16 31
b 2026-11-04 32 63
END
    pfcli add --exact --csv -f user --by site,at:day 'd/{}/{}.hyll' input
    pfcli add --exact --csv -f user --by site,at:day all input
}

# rows ARGUMENT...: what count prints, on one line, with = for TAB.
rows() {
    pfcli count "$@" | tr '\t' = | paste -s -d ' '
}

# answers EXPECTED ARGUMENT...: from either layout.
answers() {
    same "$(rows "${@:2}" all)" "$1"
    same "$(rows "${@:2}" 'd/{}/{}.hyll')" "$1"
}

@test "text has a number for each width, in the order given" {
    make_sites
    answers 'b=2026-11-01=17=17=17 b=2026-11-04=49=33=33' --window 4,1,3 --where site=b
    same "$(rows --window 1,7 d/b/*)" 'd/b/2026-11-01.hyll=17=17 d/b/2026-11-04.hyll=33=49'
}

@test "the other reports have a row for each width" {
    make_sites
    set -- --window 1,30 --at 2026-11-04 --where site=b all
    same "$(rows --report=csv "$@")" 'site,window,estimate b,1,33 b,30,49'
    same "$(pfcli count --report=prometheus --metric=m "$@" | grep -v '^#')" \
        $'m{site="b",window="1"} 33\nm{site="b",window="30"} 49'
    same "$(pfcli count --report=json "$@" | tail -n 1)" \
        '{"key":"b","keys":["b"],"window":30,"estimate":49,"low":49,"high":49,"exact":true}'
    same "$(COLUMNS=20 LC_ALL=C pfcli count --report=chart "$@")" \
        $'b   1  33  ######\nb  30  49  #########'
    same "$(rows --report=csv --window 30 --at 2026-11-04 all)" 'site,estimate a,8 b,49'
}

@test "a column that is called window stays apart from the widths" {
    printf 'window,at,user\nw,2026-11-01,u\n' | pfcli add --csv -f user --by window,at:day keys
    same "$(rows --window 1,2 --report=csv keys)" \
        'window_key,day,window,estimate w,2026-11-01,1,1 w,2026-11-01,2,1'
}

@test "a condition on the period chooses rows, and earlier sketches still count" {
    make_sites
    answers 'a=2026-11-02=8 a=2026-11-05=16 b=2026-11-04=49' --window 7 --where 'day>=2026-11-02'
    answers 'a=2026-11-02=5=4=1' --new --where day=2026-11-02
    answers '2026-11-01=20' --window 3 --by day --where month=2026-11 --where 'day<2026-11-02'
    same "$(rows --window 7 --where day=2026-11-02 d/a/*)" d/a/2026-11-02.hyll=8
}

@test "a condition on a finer period than the rows' filters the sketches" {
    make_sites
    answers '2026-11=45' --window 2 --by month --where 'day>=2026-11-02'
}

@test "--cumulative starts at the first row that passes" {
    make_sites
    answers 'a=2026-11-01=3 a=2026-11-02=7 a=2026-11-05=15' \
        --cumulative --where month=2026-11 --where site=a
    answers 'a=7 b=17' --cumulative --where month=2026-11 --at 2026-11-03
    answers 'a=9 b=0' --cumulative --where 'day>=2026-11-05' --at 2026-11-06
}

@test "--at gives each series one row, whether or not the period has a sketch" {
    make_sites
    answers 'a=5 b=0' --at 2026-11-02
    answers 'a=0 b=0' --at 2026-01-01
    answers 'a=0=5=7=8 b=0=0=17=17' --at 2026-11-03 --window 1,2,4,5
    answers 'a=0=9 b=0=0' --at 2026-11-11 --window 6,7
    answers 'a=8 b=49' --at 2026-11-04 --cumulative
    answers 'a=3=2=1 b=17=17=0' --at 2026-11-01 --new
    answers 'a=0=0=0 b=33=32=1' --at 2026-11-04 --new
}

@test "--at needs no period in --by, and takes a coarser one" {
    make_sites
    answers 'a=3 b=17' --at 2026-11-01 --by site
    answers '19=20' --at 2026-11-01 --by day --window 1,7
    answers 'a=15=16 b=49=49' --at 2026-11 --window 1,2
    fails 1 'days*make no hours' pfcli count --at 2026-11-01T10 all
}

@test "--at leaves the period out of the names of files" {
    make_sites
    same "$(rows --at 2026-11-02 --window 1,7 d/a/*)" 5=8
    same "$(rows --at 2026-11-02 --window 1,7 --report=csv d/a/*)" 'window,estimate 1,5 7,8'
    same "$(rows --at 2026-11-01 d/*/*)" 'd/a/*.hyll=3 d/b/*.hyll=17'
}

@test "--at takes an instant for the period that holds it" {
    make_sites
    answers 'a=3 b=17' --at 2026-11-01T23:30Z --time-zone UTC
    answers 'a=5 b=0' --at 2026-11-01T23:30Z --time-zone Europe/Madrid
    answers 'a=3 b=17' --at "@$((20758 * 86400))" --time-zone UTC
}

@test "--at leaves out the records that have no time" {
    printf 'a,\nb,2026-11-01\n' | pfcli add -d , -f 1 --by 2:day keys
    same "$(rows --at 2026-11-01 --window 1,7 keys)" 1=1
}

@test "--top ranks by the first width, and keeps the others with it" {
    make_sites
    answers 'a=5=8' --at 2026-11-02 --window 1,7 --top 1
    answers 'b=17=0 a=8=5' --at 2026-11-02 --window 7,1 --top 5
}

@test "a filter that leaves no sketch warns, unless -q is given" {
    make_sites
    local question
    for question in '--where site=c' '--each --where site=c' '--window 7 --where day>2026-12-01' \
        '--at 2026-11-01 --where day=2026-11-02'; do
        # shellcheck disable=SC2086 # several words
        pfcli count $question all >loud 2>said
        grep -F 'no sketch meets --where' said
        # shellcheck disable=SC2086
        pfcli count -q $question all 2>&1 | cmp loud -
    done
    same "$(pfcli count --where site=b all 2>&1)" 49
    same "$(pfcli count --at 2020-01-01 --where site=b all 2>&1)" $'b\t0'
}

@test "--at finds a week by its name, or by an instant in it" {
    make_sites
    answers 'a=4 b=17' --by site,week --at 2026-W44
    answers 'a=13=16 b=33=49' --at 2026-W45 --window 1,2
    answers 'a=13 b=33' --by site,week --at 2026-11-02T00:00Z --time-zone UTC
}
