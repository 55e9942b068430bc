#!/usr/bin/env bats
# An input with {NAME} in it stands for the files that match, and NAME is a field of their records.

load ../support/helpers

# files NAME...: each holds one line, its own name.
files() {
    local name
    for name; do
        mkdir -p "$(dirname -- "$name")"
        printf '%s\n' "$name" >"$name"
    done
}

# takes PATTERN FIELDS ROWS: the keys and counts, with blanks between columns and | between rows.
takes() {
    same "$(pfcli distinct --by "$2" "$1" | tr '\t' ' ' | paste -s -d '|' -)" "$3"
}

@test "a slot takes as few bytes as possible, at least one, and no slash" {
    files a.access.log a.access.log.1 b.c.access.log .access.log d/e.access.log error.log
    takes '{site}.access.log*' site 'a 2|b.c 1'
    takes '{x}.{y}.log' x,y 'a access 1|b c.access 1'
    takes '*.{kind}.log' kind 'access 2'
}

@test "slots and wildcards work in folders, and %HH is decoded" {
    files lake/dt=1/c=C%C3%B4te%2Fd/p0.csv lake/dt=1/c=US/p{0,1,x}.csv lake/dt=2/c=5%/p0.csv
    mkdir lake/dt=2/c=US lake/dt=2/c=US/p1.csv
    takes 'lake/dt={dt}/c={c}/p[0-9].cs?' dt,c '1 Côte/d 1|1 US 2|2 5% 1'
    takes 'lake/*/c={c}/p[![:digit:]].csv' c 'US 1'
}

@test "? takes a whole character, and a backslash makes a wildcard plain" {
    files é-a.log '*-b.log' xy-c.log
    takes '?-{n}.log' n 'a 1|b 1'
    takes '[éx]-{n}.log' n 'a 1'
    takes '\*-{n}.log' n 'b 1'
}

@test "a name that comes twice has one value" {
    files my-shop/my-shop-1.log my-shop/other-2.log a-b-a-b.txt a-b.txt
    takes '{site}/{site}-{n}.log' site,n 'my-shop 1 1'
    takes '{x}-{x}.txt' x 'a-b 1'
}

@test "hidden files need a dot in the pattern" {
    files a.log .a.log.swp
    takes '{site}.log*' site 'a 1'
    takes '.{site}.log*' site 'a 1'
}

@test "many slots on a long name that does not match come to an end" {
    files "$(printf 'a%.0s' {1..200})"
    fails 1 '*no file matches*' pfcli distinct '{a}*{b}*{c}*{d}*{e}*{f}*{g}*{h}b'
}

@test "no match is an error, and a name that exists is just that file" {
    files a.log
    fails 1 '*{site}.txt: no file matches*' pfcli add out.hyll a.log '{site}.txt'
    [[ ! -e out.hyll ]]
    fails 1 '*{} needs a field*' pfcli distinct '{}.log'
    users 1 5 >'{site}.log'
    same "$(pfcli distinct '{site}.log')" 5
}

@test "the field comes before the format's own, and is empty for an input without it" {
    printf 'site,user\nx,1\ny,2\n' | tee a.csv b.csv >plain
    same "$(pfcli distinct --csv -f user --by site '{site}.csv' plain)" $'-\t2\na\t2\nb\t2'
    same "$(pfcli distinct --csv -f site,user --where site=a '{site}.csv')" 2
}

@test "a folder that cannot be listed fails the run, or only itself with --keep-going" {
    files a/1.log b/2.log
    prepare_user
    chmod 0 b
    run pfcli_as_user distinct '{site}/*.log'
    local plain="$status $output"
    run pfcli_as_user distinct --keep-going --by site '{site}/*.log'
    chmod 700 b
    same "$plain" '1 pfcli: b/: cannot list: Permission denied'
    same "$status ${lines[1]}" $'1 a\t1'
}

@test "for --resume, the same text under another value is another input" {
    users 1 100 >a.log
    add() {
        pfcli add -v --exact --by site --resume state 'd/{}.hyll' '{site}.log*' 2>said
        grep -q " $1 records read" said
    }
    mkdir d
    add 100
    cp a.log b.log
    ln a.log c.log
    add 200
    mv a.log a.log.1
    users 101 110 >a.log
    add 10
    mv b.log e.log
    add 100
    add 0
    same "$(pfcli count --by site 'd/{site}.hyll' | tr '\t\n' ' |')" 'a 110|b 100|c 100|e 100|'
}

@test "the state of --resume is no input" {
    files a.log state.log
    fails 1 '*this is an input*' pfcli add --resume state.log out.hyll '{site}.log'
}
