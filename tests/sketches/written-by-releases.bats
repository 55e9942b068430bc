#!/usr/bin/env bats
# Files that releases have written, in frozen/. If one of these fails, the code is wrong.

load ../support/helpers
load ../support/sketches

OLD=$SOURCE/tests/frozen/1.0
TWO=$SOURCE/tests/frozen/2.0
TAGGED=$SOURCE/tests/frozen/tagged
NAMED=$SOURCE/tests/frozen/named

# precision_option FILE: what makes a sketch like this file of frozen/tagged.
precision_option() {
    local name=${1##*/}
    [[ $name == exact-* ]] && echo --exact || echo "--precision=${name%-*}"
}

@test "files of 1.0 open, take additions and keep their format" {
    local format count
    for format in ascii redis; do
        same "$(pfcli count --each "$OLD/$format"-{0,100,10000}.hyll | cut -f 2)" \
            "$(printf '%s\n' 0 100 10089)"
        for count in 0 100 10000; do
            cat "$OLD/$format-$count.hyll" >old.hyll
            users $((count + 1)) 10000 | pfcli add old.hyll
            cmp old.hyll "$OLD/$format-10000.hyll"
        done
    done
}

@test "the ascii and redis formats have the bytes of 1.0, from any precision" {
    local format count option
    for format in ascii redis; do
        for count in 0 100 10000; do
            for option in --precision={14,15,20} --exact; do
                users 1 $count | pfcli add "$option" - |
                    pfcli merge --format=$format -o "$format$count$option"
                cmp "./$format$count$option" "$OLD/$format-$count.hyll"
            done
        done
    done
}

@test "streams of 1.0 open, and keep their keys in either format" {
    pfcli merge --format=ascii "$OLD/keyed.stream" | cmp - "$OLD/keyed.stream"
    pfcli merge "$OLD/keyed.stream" | pfcli merge --format=ascii | cmp - "$OLD/keyed.stream"
    same "$(pfcli count --each "$OLD/keyed.stream" | cut -f 3 | paste -s -d ' ')" '3 3 3 3'
    same "$(pfcli count "$OLD/unkeyed.stream")" 10089
}

@test "the tagged encodings have their frozen bytes" {
    local file count
    for file in "$TAGGED"/*.hyll; do
        count=${file##*-}
        users 1 "${count%.*}" | pfcli add "$(precision_option "$file")" "${file##*/}"
        cmp "${file##*/}" "$file"
    done
    need python3
    python3 -B "$SOURCE/tests/frozen/write_tagged.py" again
    diff -r again "$TAGGED"
}

@test "frozen tagged files open, take additions and keep their precision" {
    local file
    same "$(pfcli count --each "$TAGGED"/{14-3,15-4096,20-0,22-3,exact-3}.hyll | cut -f 2)" \
        "$(printf '%s\n' 3 4096 0 3 3)"
    for file in "$TAGGED"/*.hyll; do
        cat "$file" >old.hyll
        users 1 5000 | pfcli add old.hyll
        users 1 5000 | pfcli add "$(precision_option "$file")" - | cmp - old.hyll
    done
}

# counts EXPECTED ARGUMENT...: count prints this, with = for TAB and | between lines.
counts() {
    pfcli count "${@:2}" >.counted
    same "$(tr '\t' = <.counted | paste -s -d '|')" "$1"
}

# copy_two: fills the test's folder with a copy of frozen/2.0 that can be changed.
copy_two() {
    cp -R "$TWO/." .
    chmod -R u+w .
}

# add_visits KEY DEST [OPTION...]: users 51 to 70 come on the last day of frozen/2.0, of whom ten
# are new, and five users on the day after it.
add_visits() {
    {
        echo time,path,user
        users 51 70 | sed 's|^|2026-11-03T10:00:00Z,/,|'
        users 1 5 | sed 's|^|2026-11-04T10:00:00Z,/,|'
    } | pfcli add -q --csv -f user --by "$@"
}

@test "single sketches of 2.0 open whole" {
    local name
    counts 0 "$TWO/plain-0.hyll"
    counts 60 "$TWO/field.hyll"
    for name in {plain,fine,exact,salted}-100 mixed; do
        counts 100 "$TWO/$name.hyll"
    done
    for name in {plain,fine,exact}-100.hyll mixed.hyll; do
        pfcli merge --format=redis -o "$name" "$TWO/$name"
        cmp "$name" "$OLD/redis-100.hyll"
    done
    for name in {plain,fine}-10000.hyll unkeyed.stream; do
        pfcli merge --format=redis -o "$name" "$TWO/$name"
        cmp "$name" "$OLD/redis-10000.hyll"
    done
}

@test "single sketches of 2.0 take additions and keep their precision" {
    need_library libsodium
    local name
    copy_two
    users 1 100 | pfcli add plain-0.hyll
    counts 100 plain-0.hyll
    for name in plain-100 fine-100 exact-100 mixed; do
        users 51 10000 | pfcli add "$name.hyll"
    done
    counts 10089 plain-100.hyll
    counts 10089 mixed.hyll
    counts 10000 fine-100.hyll
    counts 10000 exact-100.hyll
    users 51 10000 | pfcli add -q --salt-file=salt salted-100.hyll
    counts 10000 salted-100.hyll
    { echo user && users 51 100; } | pfcli add --csv -f user:lower field.hyll
    counts 100 field.hyll
}

@test "sketches of 2.0 still refuse other salts and fields" {
    copy_two
    users 1 5 >input
    fails 1 '*salt*' pfcli add salted-100.hyll input
    fails 1 '*salt*' add_visits time:day days-salted.hyll
    fails 1 '*--allow-mixed*' pfcli add field.hyll input
    printf 'time,path\n2026-11-03T10:00:00Z,/\n' >input
    fails 1 '*--allow-mixed*' pfcli add --csv -f path --by time:day days.hyll input
    rm input
    diff -r -x '.*' . "$TWO"
}

@test "days of 2.0 open whole, from files, folders and streams" {
    local name
    for name in days{,-fine,-exact,-salted,-ascii}.hyll days.stream 'days/{}.hyll'; do
        counts '2026-11-02=30|2026-11-03=40' --each "$TWO/$name"
        counts 60 "$TWO/$name"
    done
}

@test "keys of 2.0 with two columns open whole, wherever the columns are" {
    local name
    for name in pages.{hyll,stream} 'pages-by-day/{}.hyll' 'pages/{}/{}.hyll'; do
        counts '2026-11-02=/=10|2026-11-02=/a b=20|2026-11-03=/=40' --each "$TWO/$name"
        counts 60 "$TWO/$name"
    done
}

@test "odd keys of 2.0 open and take additions" {
    copy_two
    counts '-=1|HYLLs#1=1|\xff=1|a\\b=1|a\tb=1' --each odd-keys.hyll
    printf '%b,user:2\n' 'a\tb' '' | pfcli add -d , --by 1 -f 2 odd-keys.hyll
    counts '-=2|HYLLs#1=1|\xff=1|a\\b=1|a\tb=2' --each odd-keys.hyll
}

@test "keyed files and folders of 2.0 take additions" {
    need_library libsodium
    local name days='2026-11-02=30|2026-11-03=50|2026-11-04=5'
    copy_two
    for name in days{,-fine,-exact,-ascii}.hyll 'days/{}.hyll'; do
        add_visits time:day "$name"
        counts "$days" --each "$name"
    done
    add_visits time:day days-salted.hyll --salt-file=salt
    counts "$days" --each days-salted.hyll
    add_visits time:day - >new.stream
    cat days.stream new.stream | pfcli merge >joined.stream
    counts "$days" --each joined.stream
    for name in pages.hyll 'pages-by-day/{}.hyll' 'pages/{}/{}.hyll'; do
        add_visits time:day,path "$name"
        counts '2026-11-02=/=10|2026-11-02=/a b=20|2026-11-03=/=50|2026-11-04=/=5' --each "$name"
    done
}

@test "keyed files of 1.0 and 2.0 gain their names with the next save" {
    local name
    copy_two
    for name in days{,-fine,-exact}.hyll 'days/{}.hyll'; do
        add_visits time:day "$name"
    done
    same "$(cut -d '#' -f 2 days{,-fine,-exact}.hyll days/*-0[34].hyll | cut -d '|' -f 1,3 | uniq)" \
        '2|time@day'
    cmp days/2026-11-02.hyll "$TWO/days/2026-11-02.hyll"
    fails 1 'pages.hyll: the keys differ*' add_visits path,time:day pages.hyll
    cmp pages.hyll "$TWO/pages.hyll"

    printf '2026-11-02\t%s\n' "$(<"$OLD/ascii-100.hyll")" >old.hyll
    add_visits time:day old.hyll --format=tagged
    same "$(cut -d '|' -f 3 old.hyll | uniq)" time@day
    counts '2026-11-02=100|2026-11-03=20|2026-11-04=5' --each old.hyll
}

# visit DAY PATH FIRST LAST: log lines from these addresses in 10.0.0.0/24.
visit() {
    seq -f "10.0.0.%.0f - - [$1/Nov/2026:10:00:00 +0000] \"GET $2 HTTP/1.1\" 200 5" "$3" "$4"
}

@test "tags with names have their frozen bytes" {
    { visit 02 / 1 10 && visit 02 /a 11 30 && visit 03 / 21 60; } >log
    mkdir made
    cd made
    local name
    for name in pages.hyll 'pages-by-day/{}.hyll' 'pages/{day}/{path}.hyll'; do
        pfcli add --log --by day,path "$name" ../log
    done
    pfcli add --log --by day days.hyll ../log
    pfcli add --log --by day 'days/{}.hyll' ../log
    pfcli add --log --by day --precision=16 days-fine.hyll ../log
    pfcli add --log --by day --exact days-exact.hyll ../log
    pfcli add --by 1 -f 2 unnamed.hyll <<<'a u'
    printf '%s\n' 'user,Paid,"a,b|c#d@day %ñ",URL,a:day,day' $'u,2026-11-02,x\ty,/p?z,q,Mon' |
        pfcli add --csv -f user --by 'Paid:month,a\,b|c#d@day %ñ,URL:path,a\:day,day' odd.hyll
    diff -r . "$NAMED"
    need python3
    python3 -B "$SOURCE/tests/frozen/write_named.py" ../again
    diff -r ../again "$NAMED"
}

@test "frozen files with names open, take additions and refuse other keys" {
    local name
    cp -R "$NAMED/." .
    chmod -R u+w .
    visit 03 / 51 70 >log
    for name in days{,-fine,-exact}.hyll 'days/{}.hyll'; do
        counts '2026-11-02=30|2026-11-03=40' --each "$name"
        pfcli add --log --by day "$name" log
        counts '2026-11-02=30|2026-11-03=50' --each "$name"
    done
    for name in pages.hyll 'pages-by-day/{}.hyll' 'pages/{}/{}.hyll'; do
        pfcli add --log --by day,path "$name" log
        counts '2026-11-02=/=10|2026-11-02=/a=20|2026-11-03=/=50' --each "$name"
        fails 1 'day,path against day,url' pfcli add --log --by day,url "$name" log
    done
    counts 'a=1' --each unnamed.hyll
    counts '2026-11=x\ty=/p=q=Mon=1' --each odd.hyll
}
