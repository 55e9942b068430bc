#!/usr/bin/env bats
# The names of key columns: how they are stored, and which of them agree.

load ../support/helpers
load ../support/sketches

A=HYLLsAAAB

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    printf '%s\n' user,created,paid,date,day,port,status,method \
        u,2026-11-02T10:00:00Z,2026-11-03T10:00:00Z,2026-11-04,Mon,2049,200,GET >input
}

# add_by KEY DEST [OPTION...]
add_by() {
    pfcli add --csv -f user --by "$@" input
}

# names_in FILE...: the names in their tags, each spelling once.
names_in() {
    sed -n 's/.*#2|[^|]*|\(.*\)|.*/\1/p' "$@" | uniq
}

# is_refused GLOB KEY FILE
is_refused() {
    cp "$3" before
    fails 1 "$3: the keys differ in their columns: $1*--allow-mixed" add_by "$2" "$3"
    cmp "$3" before
}

@test "a tag names the columns as --by spelled them" {
    local key names
    while read -r key names; do
        add_by "$key" - >stream
        same "$(names_in stream)" "$names"
    done <<'END'
STATUS,method STATUS,method
created:day,paid:MONTH created@day,paid@month
created:hour:day created:hour@day
day,method:lower day,method:lower
END
    pfcli add --by 1-2,3:day,1:lower -f 1 - <<<'a b 2026-11-02' >stream
    same "$(names_in stream)" ,,@day,
}

@test "keys with other names do not enter a file, until that is allowed once" {
    add_by status,created:day f.hyll
    is_refused 'status,day against day,method' created:day,method f.hyll
    is_refused 'status,day against method,day' method,created:day f.hyll
    is_refused 'status,day against status,month' status,created:month f.hyll
    add_by created:day,method f.hyll --allow-mixed
    same "$(names_in f.hyll)" created@day,method
    add_by created:day,method f.hyll
    same "$(pfcli count --each f.hyll)" $'200\t2026-11-02\t1\n2026-11-02\tGET\t1'
    is_refused 'day,method against status,day' status,created:day f.hyll
}

@test "names agree in any case, and periods of one length whatever their field" {
    add_by status,created:day f.hyll
    add_by STATUS,paid:day f.hyll
    same "$(names_in f.hyll)" status,created@day
    same "$(pfcli count --each f.hyll)" $'200\t2026-11-02\t1\n200\t2026-11-03\t1'
    add_by date g.hyll
    add_by date:day g.hyll
    same "$(names_in g.hyll)" date@day
}

@test "a field that is only called day agrees with days if it holds them" {
    add_by created:day f.hyll
    is_refused 'day against day, and not all values of column 1 are days' day f.hyll
    sed -i s/Mon/2026-11-05/ input
    add_by day f.hyll
    same "$(cut -f 1 f.hyll | xargs)" '2026-11-02 2026-11-05'
    add_by created:year years.hyll
    is_refused 'year against port' port years.hyll
}

@test "a column with no name takes any, but that of periods only if it holds them" {
    local format
    for format in tagged ascii; do
        printf '%s\t%s\n' 2026-11-01 $A - $A | pfcli merge --format=$format --by 1 -o $format.hyll
        is_refused '1 against month, and not all values of column 1 are months' created:month \
            $format.hyll
        add_by created:day $format.hyll
        same "$(cut -f 1 $format.hyll | xargs)" '- 2026-11-01 2026-11-02'
    done
    same "$(names_in tagged.hyll ascii.hyll)" created@day
}

@test "keys with no names keep the file's, and must suit its periods" {
    pfcli add --by 1:day -f 2 f.hyll <<<'2026-11-01 u'
    fails 1 'f.hyll: *day against 1, and not all' pfcli add --by 1 -f 2 f.hyll <<<'GET u'
    pfcli add --by 1 -f 2 f.hyll <<<'2026-11-02 u'
    same "$(names_in f.hyll)" @day
}

@test "the columns in a file's name are checked too, and outlast saves that spell the name out" {
    add_by status,method 'd/{}.hyll'
    fails 1 'd/200.hyll: *status,method against status,port' add_by status,port 'd/{}.hyll'
    add_by status 's/{}.hyll'
    sed -i s/2049/200/ input
    fails 1 's/200.hyll: *status against port' add_by port 's/{}.hyll'
    add_by method d/200.hyll
    pfcli add --csv -f user s/200.hyll input
    same "$(names_in d/200.hyll s/200.hyll)" $'status,method\nstatus'
}

@test "a sketch with no key keeps version 1" {
    add_by status 'd/{}.hyll'
    pfcli add --csv -f user - <input >expected
    same "$(grep -c '#1|1=user|' expected)" 1
    pfcli merge d/200.hyll | cmp - expected
    pfcli merge -o all.hyll d/200.hyll
    cmp all.hyll expected
    head -n 1 input | pfcli add --csv -f user --by status empty.hyll
    holds_tagged empty.hyll HYLLs
    add_by method empty.hyll
    same "$(names_in empty.hyll)" method
}

@test "{NAME} names a column that has no name, and refuses one that has another" {
    pfcli add --by 1,2 -f 3 'd/{site}/{}.hyll' <<<'a b u'
    same "$(names_in d/a/b.hyll)" site,
    add_by created:day,status 'e/{DAY}/{status}.hyll'
    same "$(names_in e/2026-11-02/200.hyll)" created@day,status
    fails 2 "{month} stands for a column that is called 'day'" add_by created:day 'f/{month}.hyll'
    fails 2 "{site} stands for a column that is called 'status'" add_by status 'f/{site}.hyll'
    fails 2 'put / or ~ between' add_by status,method 'f/{status}-{method}.hyll'
    [[ ! -e f ]]
}

@test "braces that hold no name are plain text" {
    add_by status '{1}{a,b}{ x}{{}}.hyll'
    same "$(pfcli count --each '{1}{a,b}{ x}{{status}}.hyll')" $'200\t1'
    [[ -f '{1}{a,b}{ x}{200}.hyll' ]]
}

@test "names too long for a tag are left out, and the sketch is kept" {
    local long
    printf -v long x%016383d 0
    printf '%s\n' "user,$long,${long}y" u,a,b >input
    add_by "$long" fits.hyll
    same "$(names_in fits.hyll)" "$long"
    add_by "${long}y" long.hyll
    same "$(grep -c '#1|' long.hyll)" 1
    same "$(pfcli count --each fits.hyll && pfcli count --each long.hyll)" $'a\t1\nb\t1'
}

@test "the checksum covers the key, and each line stands alone" {
    named status $'200\t'$A $'404\t'$A >stream
    same "$(tail -n 1 stream | pfcli count --each)" $'404\t1'
    same "$(sed 's/$/\r/' stream | tac | pfcli count --each)" $'200\t1\n404\t1'
    local edit
    for edit in s/404/405/ 's/^404\t//' 's/^404/x\t&/'; do
        sed "$edit" stream >edited
        fails 1 'edited: *wrong checksum*its key was changed or cut off' pfcli count edited
    done
}

@test "a right checksum does not excuse wrong names" {
    local names
    for names in 'a b' %61 %2C %2 a@ a@days a@DAY a@day@day ñ; do
        named "$names" $A >sketch
        fails 1 'sketch: invalid sketch at byte 13*names are malformed' pfcli count sketch
    done
    named a $'x\ty\t'$A >sketch
    fails 1 "names are fewer than the key's columns" pfcli count sketch
}

@test "inspect shows the names, those in the file's name too" {
    add_by created:day,STATUS 'd/{}.hyll'
    add_by created:day,paid:month two.hyll
    pfcli add --by 1,2:day -f 1 half.hyll <<<'a 2026-11-02'
    pfcli add --by 1 -f 1 none.hyll <<<a
    same "$(pfcli inspect d/2026-11-02.hyll two.hyll half.hyll none.hyll | grep ^names)" \
        "$(printf 'names      %s\n' day,STATUS created:day,paid:month 1,day)"
    [[ $(pfcli inspect --report=json 'd/{}.hyll') == *'"names":"day,STATUS"'* ]]
}

@test "a {NAME} that is repeated, or swapped with the period, is refused on files without names" {
    printf 'a web 2026-11-03\nb web 2026-11-04\n' >input
    pfcli add --format ascii -f 1 --by 2,3 'old/{}/{}.hyll' input
    pfcli add --format ascii -f 1 --by 2,3 'sites/{}.hyll' input
    fails 1 '{day} stands for key column 1*column 2' pfcli count --by site 'old/{day}/{site}.hyll'
    fails 1 '{day} stands for key column 1*column 2' pfcli count --each 'sites/{day}.hyll'
    fails 1 '{day} stands for key column 1' pfcli merge -o 'new/{day}/{site}.hyll' 'old/{}/{}.hyll'
    fails 1 '{Site} stands for two columns' pfcli count --each 'old/{site}/{Site}.hyll'
    fails 2 '{site} stands for two columns' pfcli add -f 1 --by 2,3 'new/{site}/{site}.hyll' input
    [[ ! -e new ]]
    same "$(pfcli count --by site 'old/{site}/{day}.hyll')" $'web\t2'
}

@test "a column that is called day and holds no dates is found by its name" {
    printf 'user,day,hour\na,Mon,9\nb,Tue,9\nc,Tue,14\n' >input
    pfcli add --csv -f user --by day,hour all.hyll input
    same "$(pfcli count --by day all.hyll)" $'Mon\t1\nTue\t2'
    same "$(pfcli count --where day=Tue all.hyll)" 2
    same "$(pfcli count --where 'hour>=10' --by Day all.hyll)" $'Tue\t1'
    fails 1 'no sketch is selected' pfcli merge --replace --where day=Sun -o all.hyll all.hyll
    echo a 2026-11-03 | pfcli add -f 1 --by 2:day dated.hyll
    fails 2 "'Tue' is no period" pfcli count --where day=Tue dated.hyll
    fails 2 "'Tue' is no period" pfcli merge --where day=Tue dated.hyll
    fails 2 "'Tue' is no period" pfcli compare --where day=Tue dated.hyll dated.hyll
}

@test "a file that is rewritten in place keeps the names of the columns in its name" {
    printf 'user,site\na,web\n' | pfcli add --precision 16 --csv -f user --by site '{}.hyll'
    pfcli merge --replace --precision 14 -o web.hyll web.hyll
    same "$(pfcli count --by site '{}.hyll')" $'web\t1'
}

@test "a file whose keys have all expired has no rows in time, and no --where is blamed" {
    printf 'user,site,t\na,web,2020-01-01\n' | pfcli add --csv -f user --by site,t:day all.hyll
    pfcli merge --replace --where 'day>=2021-01-01' -o all.hyll all.hyll
    same "$(pfcli count all.hyll)" 0
    same "$(pfcli count --window 7 all.hyll 2>&1)" ''
    same "$(pfcli count --by site --at now all.hyll 2>&1)" ''
}
