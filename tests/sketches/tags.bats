#!/usr/bin/env bats
# What tags and precisions let into a stored file, and into a count.

load ../support/helpers
load ../support/reading

# made FILE ADD-OPTION...: a sketch of the table's three rows.
made() {
    given 'ip,id,day\n192.0.2.1,A,2026-11-01\n192.0.2.2,B,2026-11-02\n192.0.2.3,C,2026-11-03\n'
    pfcli add "$@" input
}

# field NAME FILE: a line of inspect's.
field() {
    pfcli inspect "$2" | sed -n "s/^$1  *//p"
}

# leaves FILE GLOB COMMAND...: the command fails, and FILE stays as it was.
leaves() {
    cp "$1" .before
    fails 1 "$2" "${@:3}" && cmp "$1" .before
}

# stores_refuse A B GLOB
stores_refuse() {
    leaves "$1" "$3" pfcli merge -o "$1" "$2"
    fails 1 "$3" pfcli merge -o new.hyll "$1" "$2"
    [[ ! -e new.hyll ]]
}

# reads_refuse A B GLOB
reads_refuse() {
    local command
    for command in count compare merge 'count --cumulative' 'inspect --registers'; do
        # shellcheck disable=SC2086 # several words
        fails 1 "$3" pfcli $command "$1" "$2"
        # shellcheck disable=SC2086
        pfcli $command --allow-mixed "$1" "$2" >/dev/null
    done
    same "$(pfcli count --each "$1" "$2" | wc -l)" 2
}

@test "a tag has the fields and modifiers, without case, format, filters or keys" {
    made a.hyll --csv -f IP,Day:Month --where id=A
    same "$(field tag a.hyll)" 2=ip,day:month
    echo '{"ip":"x","day":"2026-11-01"}' | pfcli add --json -f ip,day:month a.hyll
    made '{}.hyll' -d , -f 1-2 --by 2
    same "$(field tag A.hyll)" 2=1,2
    made b.hyll
    same "$(field tag b.hyll)" lines
    echo '{"a;b @é":1}' | pfcli add --json -f 'a;b @é' c.hyll
    same "$(field tag c.hyll)" 1=a%3bb%20%40%c3%a9
    made d.hyll -d , -f "1$(printf ',%s' {2..3}{,,,,,,,,,}{,,,,,,,,,}{,,,})"
    [[ $(field tag d.hyll) == 801=1,2,*~* ]]
}

@test "sketches with different salts are never united" {
    need_library libsodium
    echo one >one
    echo two >two
    made a.hyll --salt-file one
    made b.hyll --salt-file two
    made c.hyll
    [[ $(field tag a.hyll) =~ ^lines@[0-9a-f]{8}$ ]]
    stores_refuse a.hyll b.hyll 'differ in salt*with salt*against*with salt'
    reads_refuse a.hyll b.hyll 'differ in salt'
    reads_refuse a.hyll c.hyll 'with no salt (c.hyll) against whole lines with salt * (a.hyll)'
    leaves a.hyll 'differ in salt' pfcli add a.hyll input
    leaves c.hyll 'differ in salt' pfcli add --salt-file one c.hyll input
}

@test "sketches with different numbers of fields are never united" {
    made a.hyll --csv -f ip
    made b.hyll --csv -f ip,id
    made lines.hyll
    stores_refuse a.hyll b.hyll 'number of fields: -f ip (a.hyll) against -f ip,id (b.hyll)'
    reads_refuse a.hyll b.hyll 'number of fields'
    fails 1 'number of fields' pfcli count a.hyll lines.hyll b.hyll
    same "$(pfcli count lines.hyll b.hyll)" 7
}

@test "other names, modifiers or whole lines can be read together, but not stored" {
    local other
    made a.hyll --csv -f day
    made name.hyll --csv -f id
    made modifier.hyll --csv -f day:month
    made lines.hyll
    for other in name modifier lines; do
        stores_refuse a.hyll "$other.hyll" 'differ in what is counted*--allow-mixed'
        pfcli count a.hyll "$other.hyll"
        pfcli compare a.hyll "$other.hyll"
        pfcli merge a.hyll "$other.hyll" >/dev/null
    done
}

@test "add refuses one file before it reads, and many before it changes any" {
    made a.hyll --csv -f ip
    mkfifo silent
    leaves a.hyll 'a.hyll: *-f ip (a.hyll) against whole lines' pfcli add a.hyll silent
    made B.hyll --csv -f ip
    leaves B.hyll 'B.hyll: the sketches differ' pfcli add --csv -f day --by id '{}.hyll' input
    [[ ! -e A.hyll ]]
}

@test "--allow-mixed need be said only once, in whatever order the sources come" {
    made a.hyll --csv -f ip
    made b.hyll --csv -f ip,id
    pfcli merge --allow-mixed -o both.hyll a.hyll b.hyll
    same "$(field tag both.hyll)" '1=ip;2=ip,id'
    made both.hyll --csv -f ip,id
    same "$(pfcli count a.hyll b.hyll both.hyll)" 6
    leaves both.hyll differ pfcli add --csv -f id both.hyll input
}

@test "a sketch with no tag or no elements agrees with any" {
    made a.hyll --csv -f ip
    made bare.hyll --format=ascii
    pfcli add --csv -f a,b empty.hyll /dev/null
    pfcli merge -o a.hyll bare.hyll empty.hyll
    same "$(field tag a.hyll)" 1=ip
    made empty.hyll
    made bare.hyll --csv -f id
    same "$(field format bare.hyll)" ascii
    made bare.hyll --csv -f id --format=tagged
    same "$(field tag bare.hyll)" 1=id
}

@test "streams are judged key by key" {
    made - --csv -f ip --by id >one
    printf 'ip,id\na,7\nb,8\nc,9\n' | pfcli add - --csv -f ip,id --by id >two
    same "$(cat one two | pfcli count --each | wc -l)" 6
    made - --csv -f ip,day --by id >two
    fails 1 'number of fields' pfcli count --each one two
    fails 1 'number of fields' pfcli merge -o '{}.hyll' one two
}

@test "add takes the precision of its one file, even an empty one" {
    pfcli add --precision=18 a.hyll /dev/null
    seq 1000 | pfcli add a.hyll
    same "$(field precision a.hyll) $(field estimate a.hyll)" '18 1000 (exact)'
    seq 10 | pfcli add --exact b.hyll
    seq 600000 | pfcli add b.hyll
    same "$(pfcli count --exact --report=json b.hyll)" \
        '{"estimate":600000,"low":600000,"high":600000,"exact":true}'
}

@test "a stored file never loses precision by accident" {
    local said='made with --precision=20, and would fall to precision 14*merge --replace'
    made fine.hyll --precision=20
    made coarse.hyll
    leaves fine.hyll "$said" pfcli add --precision=14 fine.hyll input
    leaves fine.hyll "$said" pfcli add --format=ascii fine.hyll input
    leaves fine.hyll "$said" pfcli merge --format=redis -o fine.hyll fine.hyll
    leaves fine.hyll "$said" pfcli merge -o fine.hyll coarse.hyll
    leaves fine.hyll "$said" pfcli merge --replace -o fine.hyll coarse.hyll
    leaves fine.hyll "$said" pfcli merge --replace --precision=16 -o fine.hyll coarse.hyll
    leaves fine.hyll "$said" pfcli merge --replace --format=ascii -o fine.hyll fine.hyll
    leaves fine.hyll "$said" pfcli add --by 1 '{}.hyll' <(echo fine)
    pfcli merge --replace --precision=14 -o fine.hyll ./fine.hyll
    cmp fine.hyll coarse.hyll
}

@test "a finer run is folded, with a warning only if it was asked for and changes the file" {
    made a.hyll
    seq 5 | pfcli add --precision=20 fine.hyll
    [[ $(seq 3 | said pfcli add --exact a.hyll) == *'warning: a.hyll: an existing file keeps its precision'* ]]
    same "$(seq 3 | said pfcli add --exact a.hyll)" ''
    same "$(said pfcli merge -o a.hyll fine.hyll)" ''
    same "$(field precision a.hyll) $(pfcli count a.hyll)" '14 9'
}

@test "a file that replaces itself gets finer only if it is empty" {
    made a.hyll
    leaves a.hyll 'a.hyll: --exact: it holds an estimate' pfcli merge --replace --exact -o a.hyll a.hyll
    pfcli add empty.hyll /dev/null
    pfcli merge --replace --exact -o empty.hyll empty.hyll
    same "$(field precision empty.hyll)" exact
}

@test "a file that is moved away under --every is made anew at its precision" {
    pfcli add --precision=20 a.hyll /dev/null
    {
        echo one
        # shellcheck disable=SC2016 # for the inner shell
        timeout 20 sh -c 'until [ "$(pfcli count a.hyll)" = 1 ]; do sleep 0.05; done'
        mv a.hyll old.hyll
    } | pfcli add --every=0.1 a.hyll
    same "$(pfcli count old.hyll) $(field precision a.hyll)" '1 20'
}

@test "lowering a file in place loses no concurrent add" {
    echo first | pfcli add --precision=20 a.hyll
    mkfifo late
    pfcli merge --replace --precision=16 -o a.hyll a.hyll late 3>&- &
    local pid=$!
    {
        echo second | pfcli add a.hyll
        echo third | pfcli add --precision=20 -
    } >late
    wait "$pid"
    same "$(field precision a.hyll) $(pfcli count a.hyll)" '16 3'
}

@test "reading has the lowest precision of the option and the sketches" {
    seq 1 500 | pfcli add --exact a.hyll
    seq 301 900 | pfcli add --precision=20 b.hyll
    seq 500 | pfcli add coarse.hyll
    pfcli add empty.hyll /dev/null
    same "$(pfcli count --exact a.hyll b.hyll empty.hyll)" 900
    same "$(pfcli count --precision=14 a.hyll) $(pfcli count a.hyll coarse.hyll)" '503 503'
    same "$(pfcli count --each --precision=14 a.hyll)" $'a.hyll\t503'
    same "$(pfcli count --window=2 --exact a.hyll b.hyll | cut -f 2 | xargs)" '500 900'
    same "$(pfcli compare --exact a.hyll b.hyll | cut -f 2 | xargs)" \
        '500 600 900 200 200 200 300 400 0.222222'
    cmp <(pfcli merge --precision=14 a.hyll) coarse.hyll
    local command
    for command in count 'count --each' 'count --window=2' compare merge inspect; do
        # shellcheck disable=SC2086 # several words
        fails 1 'would be an estimate' pfcli $command --exact a.hyll coarse.hyll
    done
    fails 2 'from 14 to 22' pfcli count --precision=13 a.hyll
    fails 2 '--precision and --exact exclude' pfcli count --precision=14 --exact a.hyll
}

@test "a union of empty sketches keeps their precision" {
    pfcli add --exact day.hyll /dev/null
    pfcli merge -o month.hyll day.hyll
    same "$(field precision month.hyll)" exact
    cmp <(pfcli merge day.hyll) day.hyll
}
