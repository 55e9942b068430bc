#!/usr/bin/env bats
# Files that hold keys: the columns that no {} of DEST stands for.

load ../support/helpers
load ../support/reading
load ../support/sketches

A=HYLLsAAAB
B=HYLLsAABC

# add_to DEST OPTION...: the first field is the key, and the second the element.
add_to() {
    pfcli add -f 2 --by 1 "${@:2}" "$1"
}

# rows FILE: keys and counts on one line.
rows() {
    pfcli count --each <"$1" | tr '\t' = | paste -s -d ' '
}

has_rows() {
    [[ -e $1 && $(rows "$1") == "$2" ]]
}

# is_refused GLOB ARGUMENT...: add fails before it opens its input, and f.hyll stays as it is.
is_refused() {
    local before
    before=$(snapshot f.hyll)
    fails 1 "f.hyll: $1" pfcli add "${@:2}" f.hyll missing
    same "$(snapshot f.hyll)" "$before"
}

@test "a file holds the stream that stdout would get, in whatever order its parts came" {
    local option part
    seq 30000 | awk '{ print ($1 % 3 ? "/big" : "/" $1 % 997), $1 }' >input
    printf '%s\n' 'HYLLsAAAB x' 'back\slash x' $'\1 x' $'/1\1 x' 'é x' >>input
    split -n r/3 input part.
    for option in --format={tagged,ascii} --precision=16 --exact; do
        rm -f f.hyll
        add_to f.hyll "$option" <part.ac
        for part in part.aa part.ab; do
            add_to f.hyll <$part
        done
        add_to - "$option" <input | cmp - f.hyll
    done
}

@test "each {} takes a column, and the others stay in the file" {
    printf '%s\n' 'mon /a 200 1' 'mon /a 200 2' 'mon /b 404 1' 'mon2 /a 200 3' >input
    pfcli add -f 4 --by 1,2,3 'one/{}.hyll' input
    same "$(files_in one)" 'mon.hyll mon2.hyll'
    same "$(rows one/mon.hyll)" '/a=200=2 /b=404=1'
    pfcli add -f 4 --by 1,2,3 'two/{}/{}.hyll' input
    same "$(files_in two)" 'mon/%2Fa.hyll mon/%2Fb.hyll mon2/%2Fa.hyll'
    same "$(rows two/mon/%2Fb.hyll)" 404=1
}

@test "files that gain nothing are untouched, and -v counts files and all their keys" {
    local add=(pfcli add -v -f 3 --by '1,2') before
    printf '%s\n' 'a x 1' 'a y 2' 'b x 3' | "${add[@]}" '{}.hyll'
    before=$(snapshot a.hyll)
    printf '%s\n' 'a x 1' 'b y 4' 'b z 5' >input
    [[ $(said "${add[@]}" '{}.hyll' input) == *'{}.hyll: 1 of 2 files changed, estimate 5' ]]
    same "$(snapshot a.hyll)" "$before"
    [[ $(said "${add[@]}" all.hyll input) == *'all.hyll: changed, estimate 3' ]]
    [[ $(said "${add[@]}" all.hyll input) == *'all.hyll: unchanged, estimate 3' ]]
}

@test "a file takes only keys with as many columns, unless it is replaced" {
    add_to f.hyll <<<'a 1'
    is_refused 'its keys have 1 column, but --by leaves it 2' -f 2 --by 1,3
    is_refused '*takes nothing without a key' -f 2
    fails 1 'f.hyll: *takes nothing without a key' pfcli merge -o f.hyll <<<$A
    fails 1 'f.hyll: its keys have 1' pfcli add -f 2 --by 1,2,3 '{}.hyll' <<<$'e 1 x\nf 1 x'
    [[ ! -e e.hyll ]]
    pfcli merge --replace -o f.hyll f.hyll
    same "$(rows f.hyll)" a=1
    pfcli merge --replace -o f.hyll <<<$A
    holds_tagged f.hyll $A
    is_refused 'it holds a single sketch' -f 2 --by 1
}

@test "a run with no elements harms nothing, and its empty sketch takes any keys" {
    add_to f.hyll --exact </dev/null
    same "$(pfcli count f.hyll)" 0
    add_to f.hyll <<<'a 1'
    add_to - --exact <<<'a 1' | cmp - f.hyll
    local before
    before=$(snapshot f.hyll)
    add_to f.hyll </dev/null
    pfcli add --by 1,2 '{}.hyll' </dev/null
    same "$(snapshot ./*.hyll | cut -c 3-)" "$before"
}

@test "a new key must agree with the file's other keys, and a mixture is allowed once for all" {
    add_to f.hyll <<<'a 1'
    is_refused '*differ in what is counted' -f 3 --by 1
    fails 1 'f.hyll: *differ' pfcli add -f 3 --by 1,2 '{}.hyll' <<<'f new 1'
    pfcli add -f 3 --by 1 --allow-mixed f.hyll <<<'b x 1'
    pfcli add -f 3 --by 1 f.hyll <<<'c x 1'
    same "$(rows f.hyll)" 'a=1 b=1 c=1'
    is_refused '*differ in what is counted' -f 4 --by 1
}

@test "a new key must have the salt of the file's other keys" {
    need_library libsodium
    add_to f.hyll <<<'a 1'
    users 1 9 >salt
    is_refused '*differ in salt' -f 2 --by 1 --salt-file salt
}

@test "a new key gets the file's precision, and cannot lower it" {
    add_to f.hyll --precision=16 <<<'a 1'
    is_refused 'it was made with --precision=16' -f 2 --by 1 --precision=14
    is_refused 'it was made with --precision=16' -f 2 --by 1 --format=ascii
    pfcli add -q -f 3 --by 1,2 --precision=18 --allow-mixed '{}.hyll' <<<'f b 2'
    { add_to - --precision=16 <<<'a 1' && pfcli add -f 3 --by 2 --precision=16 - <<<'f b 2'; } |
        cut -d '#' -f 1 | cmp - <(cut -d '#' -f 1 f.hyll)
}

@test "merge lowers the precision of every key as the refusal says, and replaces all keys" {
    printf '%s\n' 'a 1' 'b 2' >input
    add_to f.hyll --exact <input
    local remedy=(merge --replace --precision=14 -o)
    is_refused "*${remedy[*]} FILE FILE" -f 2 --by 1 --precision=14
    pfcli "${remedy[@]}" f.hyll f.hyll
    add_to - <input | cmp - f.hyll
    printf 'c\td\t%s\n' $A | pfcli merge --replace --by 1,2 -o f.hyll
    same "$(rows f.hyll)" c=d=1
}

@test "the redis format holds no keys" {
    fails 2 'tagged or the ascii format' pfcli add --by 1,2 --format=redis '{}.hyll' missing
    pfcli add --format=redis f.hyll </dev/null
    is_refused 'a redis sketch cannot hold keys' --by 1
    add_to f.hyll --format=tagged <<<'a 1'
    same "$(rows f.hyll)" a=1
}

@test "a stream that was put together by hand is sorted and united, and a flawed one is left" {
    printf '%s\t%s\n' b $A a $A b $B >f.hyll
    add_to f.hyll <<<'c 1'
    same "$(cut -f 1 f.hyll | xargs) $(rows f.hyll)" 'a b c a=1 b=2 c=1'
    printf 'a\t%s\na\tb\t%s\n' $A $A >f.hyll
    is_refused '*keys have 1 and 2 columns' --by 1
    { numbered_keys 200000 $A && echo 'a log line'; } >f.hyll
    is_refused 'not a sketch*left as it is' --by 1
    printf 'a\t%s' $A >f.hyll
    is_refused '*cut short' --by 1
}

@test "names that lead to one file are united" {
    ln -s a.hyll b.hyll
    printf '%s\n' 'a y 1' 'b x 2' 'b y 3' | pfcli add -f 3 --by 1,2 '{}.hyll'
    same "$(rows a.hyll)" 'x=1 y=2'
}

@test "a key too long for a stream changes no file, but under --every holds back no other key" {
    { printf 'a short 1\nb short 2\nb ' && repeat 600000 '\134' && echo ' 3'; } >input
    fails 1 'a key in a stream may have' pfcli add -f 3 --by 1,2 'out/{}' input
    [[ ! -e out ]]
    fails 1 'a key in a stream may have' pfcli add -f 3 --by 1,2 --every 60 'out/{}' input
    same "$(rows out/a) $(rows out/b)" 'short=1 short=1'
}

@test "--every keeps what others add, and tries again after a failure" {
    local pid feed
    mkfifo feed
    add_to f.hyll --every 0.05 <feed 2>said 3>&- &
    pid=$!
    exec {feed}>feed
    echo 'a 1' >&"$feed"
    eventually has_rows f.hyll a=1
    add_to f.hyll <<<'b 2'
    chmod a-w f.hyll
    printf '%s\n' 'a 3' 'c 4' >&"$feed"
    eventually grep -q 'will try again' said
    chmod u+w f.hyll
    exec {feed}>&-
    wait "$pid"
    same "$(rows f.hyll)" 'a=2 b=1 c=1'
}
