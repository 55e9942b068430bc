#!/usr/bin/env bats
# A DEST with {}: a file for each key.

load ../support/helpers
load ../support/sketches

A=HYLLsAAAB
B=HYLLsAABC
BOTH=HYLLsAAABAABC

# keyed SKETCH KEY...
keyed() {
    printf "%s\t$1\n" "${@:2}"
}

@test "each key is merged into its own file, and folders are made" {
    keyed $A x y | pfcli merge -o 'out/days/{}.hyll'
    keyed $B y z | pfcli merge -o 'out/days/{}.hyll'
    same "$(files_in out)" 'days/x.hyll days/y.hyll days/z.hyll'
    same "$(cat out/days/*)" "$(named '' $A $BOTH $B)"
    keyed $A y | pfcli merge --replace -o 'out/days/{}.hyll'
    same "$(cat out/days/*)" "$(named '' $A $A $B)"
}

@test "each column fills its own {}" {
    keyed $A $'a\t1\tx' $'a\t2\tx' $'b\t1\ty' | pfcli merge -o 'out/{}/day-{}~{}.hyll'
    same "$(files_in out)" 'a/day-1~x.hyll a/day-2~x.hyll b/day-1~y.hyll'
}

@test "each file keeps its own format" {
    keyed $A old | pfcli merge --format redis -o '{}.hyll'
    keyed $B old new | pfcli merge -o '{}.hyll'
    pfcli merge --format redis <<<$BOTH | cmp - old.hyll
    same "$(<new.hyll)" "$(named '' $B)"
}

@test "a name that could confuse keys, or names no file, is wrong usage" {
    fails 2 'put / or ~ between' pfcli merge -o '{}-{}.hyll' </dev/null
    fails 2 'put / or ~ between' pfcli merge -o '{}/{}{}' </dev/null
    fails 2 'end it with a file name' pfcli merge -o '{}/' </dev/null
}

@test "keys must have a column for each {}, but a mapper with no input is ignored" {
    fails 1 '0 key columns, but DEST has 1 {}' pfcli merge -o 'out/{}' <<<$A
    fails 1 'columns changes from 1 to 2' pfcli merge -o 'out/{}' <(keyed $A a $'a\tb')
    pfcli merge -o 'out/{}' <<<HYLLs
    [[ ! -e out ]]
}

@test "hostile keys stay in the folder and stay apart" {
    local key name names=()
    mkdir -p top/out
    while read -r name key; do
        keyed $A "$key"
        names+=("out/$name")
    done >stream <<'END'
%2D -
%2Drf -rf
%2E .
%2E. ..
%2E.%2Fx ../x
%2F /
%2Fetc%2Fx /etc/x
%252F %2F
%2Ex.pfcli-new .x.pfcli-new
x x
%7B%7D {}
%7E ~
a%20b%2A%24%28c%29 a b*$(c)
%00%09%0A%1B%5C \x00\t\n\x1b\\
%FF%C3%B1 \xffñ
Az09_.,:=@+- Az09_.,:=@+-
END
    pfcli merge -o 'top/out/{}' stream
    same "$(files_in top)" "$(printf '%s\n' "${names[@]}" | LC_ALL=C sort | paste -s -d ' ')"
}

@test "a name over 200 bytes is cut to 183 and ends in the key's hash" {
    local long
    printf -v long %05000d 0
    keyed $A "${long:0:200}" "${long:0:201}" "${long}a" "${long}b" | pfcli merge -o 'out/{}'
    same "$(files_in out | sed "s/${long:0:183}/CUT/g")" \
        'CUT00000000000000000 CUT~10b7736c68b3e194 CUT~2680b694ce6be3a4 CUT~623d4b57fe76d15d'
}

@test "long columns that share a file name are cut further" {
    local long
    printf -v long %0300d 0
    keyed $A "$long"$'\t'"$long"{a,b} | pfcli merge -o 'out/{}~{}.hyll'
    same "$(cat out/*)" "$(named , $A $A)"
}

@test "every file is validated before the first is replaced" {
    mkdir out
    printf %s $A >out/a
    echo 'a log line' >out/z
    local before
    before=$(snapshot out)
    fails 1 'out/z: not a sketch' pfcli merge -o 'out/{}' <(keyed $B a m z)
    same "$(snapshot out)" "$before"
}

@test "keys whose names lead to one file are united" {
    mkdir out
    ln -s ../out/b out/a
    { keyed $A a && keyed $B b; } >stream
    pfcli merge --replace -o 'out/{}' stream
    same "$(<out/b)" "$(named '' $BOTH)"
    [[ -L out/a ]]
}

@test "many files are saved, in one folder or many, and a rerun writes nothing" {
    numbered_keys 200 $A >stream
    local template before
    for template in 'flat/{}.hyll' 'deep/{}/all.hyll'; do
        pfcli merge -o "$template" stream
        same "$(find "${template%%/*}" -type f -exec awk 1 {} + | uniq -c | xargs)" \
            "200 $(named '' $A)"
        before=$(snapshot flat deep 2>&1)
        pfcli merge -o "$template" stream
        same "$(snapshot flat deep 2>&1)" "$before"
    done
}

@test "more files than one turn of the lock takes are all saved" {
    [[ ${PFCLI_LONG_TESTS-} ]] || skip 'a long test; run make check-long'
    numbered_keys 40000 $A | pfcli merge -o 'out/{}'
    same "$(find out -type f -exec awk 1 {} + | uniq -c | xargs)" "40000 $(named '' $A)"
}

@test "under --every, files that cannot be saved hold back no others, and are saved later" {
    mkdir -p out/a
    echo junk >out/a/s.hyll
    touch out/c
    mkfifo feed
    pfcli add -f 1 --by 2 --every 1 'out/{}/s.hyll' <feed 2>said 3>&- &
    local pid=$! feed
    exec {feed}>feed
    at_once 'x %s\n' a b c d >&$feed
    eventually grep -q 'out/a/s.hyll: not a sketch' said
    same "$(pfcli count --each out/[bd]/s.hyll | cut -f 2 | xargs)" '1 1'
    # The folder out/a stays, since a save may be writing in it at any moment.
    rm -r out/a/s.hyll out/[bcd]
    exec {feed}>&-
    wait "$pid"
    same "$(files_in out)" 'a/s.hyll c/s.hyll'
}
