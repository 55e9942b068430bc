#!/usr/bin/env bats
# With --keep-going an input that fails adds nothing and is named, and the others count.

load ../support/helpers

# goes_on ARGUMENT...: pfcli exits with 1, and leaves its output in out and its messages in said.
goes_on() {
    local status=0
    env pfcli "$@" --keep-going >out 2>said || status=$?
    same "$status" 1
}

# named: the inputs that the messages name, in order.
named() {
    sed -n 's/^pfcli: \([^ :]*\): .*/\1/p' said | paste -s -d ' ' -
}

# broken FIRST LAST: a gzip file of those users that breaks off half way.
broken() {
    users "$1" "$2" | gzip >whole.gz
    head -c $(($(wc -c <whole.gz) / 2)) whole.gz
}

@test "with no bad input, nothing is said and the status is 0" {
    users 1 100 >a
    same "$(pfcli distinct --keep-going a a 2>&1)" 100
}

@test "missing inputs, folders and binary files are named in order, and the rest is counted" {
    users 1 100 >a
    users 51 200 >b
    mkdir folder
    printf 'x\0y\n' >binary
    goes_on distinct binary a missing folder b 'none/{site}.log'
    same "$(cat out)" 200
    same "$(named)" 'binary missing folder none/{site}.log'
    grep -q '4 of 6 inputs failed' said
}

@test "a gzip file that breaks half way adds nothing, on any number of threads" {
    users 1 300000 >a
    users 300001 400000 | gzip >b.gz
    broken 500000 900000 >bad.gz
    for threads in 1 2 8; do
        goes_on add -j $threads --exact $threads.hyll a bad.gz b.gz bad.gz
        same "$(named)" 'bad.gz bad.gz'
        same "$(pfcli count $threads.hyll)" 400000
    done
}

@test "an input that is mostly malformed leaves no key, element or warning" {
    echo '{"user":"a","site":"x"}' >good
    { echo '{"user":"b","site":"y"}' && users 1 50; } >bad
    goes_on distinct --json -f user --by site bad good
    same "$(cat out)" $'x\t1'
    grep -q 'bad: 50 of 51 records are malformed' said
    same "$(wc -l <said | tr -d ' ')" 2
    goes_on add --json -f user --by site '{}.hyll' good bad
    same "$(echo ./*.hyll)" ./x.hyll
}

@test "--strict drops an input for one bad record, and a table for a missing column" {
    printf 'user,n\na,1\n' >good
    printf 'user,n\nb,1\nc,1,2,3\nd,1\n' >ragged
    printf 'name,n\ne,1\n' >other
    goes_on distinct --csv --strict -f user ragged good other
    same "$(cat out)" 1
    same "$(named)" 'ragged other'
}

@test "columns lists no field and no record of a failed input" {
    printf '{"user":"a"}\n{"user":"b"}\n' >good
    { echo '{"user":"c","extra":1}' && users 1 50; } >bad
    goes_on columns --json bad good
    same "$(cat out)" $'user\t2\t2'
}

@test "if every input fails, nothing is printed or stored" {
    fails 1 '*missing: cannot open*every input failed*' pfcli distinct --keep-going missing
    fails 1 '*every input failed*' pfcli add --keep-going out.hyll missing
    [[ ! -e out.hyll ]]
}

@test "pipes and --every are refused" {
    users 1 10 >a
    mkfifo fifo
    fails 1 '*fifo: --keep-going needs regular files*' pfcli distinct --keep-going a fifo
    fails 1 '*standard input: --keep-going needs regular files*' pfcli distinct --keep-going <a
    fails 2 '*--every*' pfcli add --keep-going --every 1 out.hyll a
}

@test "running out of memory for keys is no input's fault" {
    seq 500000 | sed 's/.*/& &/' >a
    echo '1 1' >b
    fails 1 '*--max-memory*' pfcli distinct --keep-going --max-memory 16M -f 1 --by 2 a b
}

@test "a thousand bad inputs between good ones are each named once" {
    awk 'BEGIN { for (i = 1000; i < 3000; i++) {
        print "{\"user\":" i "}" >(i ".log")
        for (j = 0; j < 20 * (i % 2); j++) print "noise" >(i ".log")
        close(i ".log") } }'
    goes_on distinct --json -f user ./*.log
    same "$(cat out)" 1000
    same "$(grep -c malformed said)" 1000
}

@test "--resume tries a failed input again, and remembers the others" {
    users 1 1000 >a
    broken 1001 200000 >b.gz
    goes_on add --exact --resume state out.hyll a b.gz
    same "$(pfcli count out.hyll)" 1000
    goes_on add -v --exact --resume state out.hyll a b.gz
    grep -q ' 0 records read' said
    cp whole.gz b.gz
    pfcli add -v --keep-going --exact --resume state out.hyll a b.gz 2>said
    grep -q ' 199000 records read' said
    same "$(pfcli count out.hyll)" 200000
}

@test "a live log that fails once is not taken for lost" {
    users 1 10 >a.log
    users 11 20 >b.log
    pfcli add --resume state out.hyll a.log b.log
    printf 'user:21\n\0x\0\n' >>b.log
    goes_on add --resume state out.hyll a.log b.log
    same "$(named)" b.log
    same "$(grep -c 'is gone' said)" 0
    same "$(pfcli count out.hyll)" 20
}
