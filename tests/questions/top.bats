#!/usr/bin/env bats
# --top: the largest rows, and equal ones in their usual order.

load ../support/helpers

# largest N: picks from rows of a label and numbers, as --top should.
largest() {
    sort -s -t $'\t' -k 2,2nr | sed -n "1,$1p"
}

@test "the top keys are those that a stable sort finds, on any number of threads" {
    awk 'BEGIN { for (i = 0; i < 60000; i++) print (i * i) % 39989 % (i + 1), i }' >input
    cut -d ' ' -f 1 input | LC_ALL=C sort | uniq -c | awk '{ print $2 "\t" $1 }' >all
    pfcli add --exact -f 2 --by 1 - input >stream
    local top threads
    for top in 1 10 9000 2147483647; do
        largest $top <all >expected
        for threads in 1 3; do
            pfcli distinct -f 2 --by 1 -j $threads --top $top input | cmp expected -
        done
        pfcli count --each --top $top stream | cmp expected -
    done
}

@test "equal files keep their order, and windows are made before the choice" {
    users 1 2 | pfcli add z.hyll
    users 3 4 | pfcli add a.hyll
    users 5 9 | pfcli add m.hyll
    same "$(pfcli count --each --top 2 z.hyll a.hyll m.hyll)" $'m.hyll\t5\nz.hyll\t2'
    same "$(pfcli count --cumulative --top 1 z.hyll a.hyll m.hyll)" $'m.hyll\t9'
}

@test "further numbers stay with their rows" {
    printf 'z,y,x\n1,1,1\n1,,2\n1,,\n' >input
    same "$(pfcli columns --csv --top 2 input)" $'x\t2\t2\nz\t1\t3'
}

@test "no rows have no top" {
    pfcli distinct -f 2 --by 1 --top 3 /dev/null >nothing
    [[ ! -s nothing ]]
    fails 2 '--top needs rows*--by' pfcli distinct --top 3 missing
    fails 2 '--top needs rows*--each' pfcli count --top 3 missing
    fails 2 '--top needs rows*--each' pfcli compare --top 3 missing missing
    fails 2 '--top takes a whole number' pfcli count --each --top 0 missing
}

@test "shares stay with their rows" {
    users 1 4 | pfcli add --exact first
    users 4 9 | pfcli add --exact few
    users 2 9 | pfcli add --exact many
    same "$(pfcli compare --each --top 1 --report=csv first few many)" \
        $'file,estimate,both_low,both_high,share\nmany,3,3,3,0.750000'
}
