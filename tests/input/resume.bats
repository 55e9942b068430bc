#!/usr/bin/env bats
# add --resume reads only what is new, and gives the sketches of a run without it.

load ../support/helpers

# reads COUNT ARGUMENT...: a run that resumes reads COUNT records, and agrees with a full one.
reads() {
    local count=$1 said
    shift
    said=$(pfcli add -v --exact --resume=state resumed.hyll "$@" 2>&1)
    same "$(sed -n 's/.* \([0-9]*\) records read.*/\1/p' <<<"$said")" "$count"
    pfcli add -q --exact full.hyll "$@"
    cmp resumed.hyll full.hyll
}

# counts COUNT SKETCH...
counts() {
    local count
    count=$(pfcli count "${@:2}")
    same "$count" "$1"
}

rotates() {
    need logrotate python3
    local rotation steps=10
    [[ -z ${PFCLI_LONG_TESTS-} ]] || steps=100
    for rotation in rename delaycompress copytruncate holes; do
        mkdir -m 755 "$rotation"
        (cd "$rotation" && python3 "$SOURCE/tests/support/rotating_log.py" "$1" "$rotation" "$1$rotation" $steps)
    done
}

@test "JSON lines under logrotate, with runs killed at random" {
    rotates json
}

@test "CSV under logrotate, with runs killed at random" {
    rotates csv
}

@test "W3C logs under logrotate, with runs killed at random" {
    rotates w3c
}

@test "a log is followed through renaming, copying and compression" {
    users 1 100000 >log
    reads 100000 log
    reads 0 log
    users 100001 100010 >>log
    cp log log.1
    users 200001 400000 >log
    reads 200010 log log.1
    gzip log.1
    reads 100010 log log.1.gz
    mv log.1.gz log.2.gz
    reads 0 log log.2.gz
    users 1 3 | gzip >>log.2.gz
    reads 100013 log log.2.gz
}

@test "logs that start alike are told apart, and those that are gone are forgotten" {
    users 1 50000 | tee a >b
    users 60001 60005 >>a
    users 70001 70009 >>b
    reads 50005 a
    reads 50009 a b
    reads 0 b a
    reads 0 a
    reads 50009 a b
}

@test "a line without an end is read again, whether or not it was used" {
    printf 'a\nb' >log
    reads 2 log
    printf 'c\nd' >>log
    exec 7>>log
    reads 1 log
    printf 'e\n' >&7
    exec 7>&-
    reads 1 log
    counts 4 resumed.hyll
}

@test "holes do not shift the place, and NULs at the end may yet be written over" {
    { users 1 5 && head -c 300000 /dev/zero && users 6 9; } >log
    reads 9 log
    users 10 11 >>log
    reads 2 log
    truncate -s +4096 log
    reads 0 log
    users 12 14 | dd of=log bs=1 seek=$(($(wc -c <log) - 4096)) conv=notrunc status=none
    reads 3 log
}

@test "skipped lines, a byte-order mark, the header and line numbers stay right" {
    printf '\xef\xbb\xbftitle\r\nn,id\r\n1,a\r\n2,"b\nc"\r' >log
    reads 2 --csv --skip-lines=1 -f id log
    printf '\n3,d\r\n4,\r\n' >>log
    run -0 pfcli add --exact --csv --skip-lines=1 -f id --resume=state resumed.hyll log
    [[ $output == *'line 7: '*'(1 of 2 records skipped)' ]]
    reads 0 --csv --skip-lines=1 -f id log
}

@test "the last #Fields line holds, and the state has none of the log's text" {
    { echo '#Fields: secret c-ip' && seq -f 'secret 10.0.0.%.0f' 50000 &&
        echo '#Fields: c-ip secret' && seq -f '10.0.1.%.0f secret' 50000; } >log
    reads 100000 --w3c -f c-ip log
    echo '10.0.2.1 secret' >>log
    reads 1 --w3c -f c-ip log
    run -1 grep -a -e secret -e 10.0 -e c-ip state
}

@test "a JSON document and UTF-16 are passed over, or else read from the start" {
    { echo '[' && seq -f '{"id":%.0f},' 100001 200000 && echo '{"id":0}]'; } >log
    reads 100001 --json -f id log
    reads 0 --json -f id log
    sed -i s/103000/903000/ log
    reads 100001 --json -f id log

    rm ./*.hyll
    printf '\xff\xfea\0\n\0' >log
    reads 1 log
    reads 0 log
    printf 'b\0\n\0' >>log
    reads 2 log
}

@test "other options, another or a missing DEST, or damage have everything read" {
    seq -f '%.0f x' 20 >log
    reads 20 -f 1 --where '1<5' log
    reads 20 -f 1 --where '1<9' log
    reads 0 -f 1 --where '1<9' -j 1 log
    rm resumed.hyll
    reads 20 -f 1 --where '1<9' log
    printf 'X' | dd of=state bs=1 seek=30 conv=notrunc status=none
    reads 20 -f 1 --where '1<9' log
    truncate -s 5 state
    reads 20 -f 1 --where '1<9' log

    mkdir other
    cp resumed.hyll full.hyll other
    ln -s ../state other/state
    (cd other && reads 20 -f 1 --where '1<9' ../log)
}

@test "another salt has everything read" {
    need_library libsodium
    seq 20 >log
    for salt in 1 2; do
        printf '%032d' "$salt" >salt
        chmod 600 salt
        reads 20 --allow-mixed --salt-file salt log
        reads 0 --allow-mixed --salt-file salt log
    done
}

@test "a folder whose sketches are gone is filled again" {
    printf 'a 1\nb 2\n' >log
    pfcli add --by 1 -f 2 --resume=state 'out/{}.hyll' log
    for gone in out 'out/*'; do
        # shellcheck disable=SC2086 # the name is meant as a glob
        rm -r $gone
        pfcli add --by 1 -f 2 --resume=state 'out/{}.hyll' log
        counts 2 out/*
    done
}

@test "a deleted sketch is made again, in a folder of its own too" {
    printf 'a x 1\nb x 2\n' >log
    for gone in out/a/x.hyll 'out/*/*'; do
        pfcli add --by 1,2 -f 3 --resume=state 'out/{}/{}.hyll' log
        # shellcheck disable=SC2086 # the name is meant as a glob
        rm $gone
        pfcli add --by 1,2 -f 3 --resume=state 'out/{}/{}.hyll' log
        counts 2 out/*/*
    done
}

@test "a save that fails leaves the new lines to the next run" {
    echo 'a 1' >log
    pfcli add --by 1 -f 2 --resume=state 'out/{}.hyll' log
    echo 'b 2' >>log
    echo junk >out/b.hyll
    fails 1 'b.hyll' pfcli add --by 1 -f 2 --resume=state 'out/{}.hyll' log
    rm out/b.hyll
    pfcli add --by 1 -f 2 --resume=state 'out/{}.hyll' log
    counts 1 out/b.hyll
}

@test "a quiet hour is no error, but a new log of the wrong format is" {
    cp "$SOURCE/samples/access.log" log
    local add=(pfcli add --log --where status=200 --resume=state out.hyll)
    "${add[@]}" log
    grep -m 1 '" 404 ' "$SOURCE/samples/access.log" >>log
    run -0 "${add[@]}" log
    same "$output" ''
    users 1 20 | tee other >>log
    "${add[@]}" log
    fails 1 'other: 20 of 20 records are malformed' "${add[@]}" log other
}

@test "a FILE that is something else is refused untouched, and so are pipes" {
    users 1 5 | tee log >precious
    touch empty
    mkfifo fifo
    fails 1 'precious: not a file that --resume wrote' pfcli add --resume=precious out.hyll log
    fails 1 'fifo: not a file that --resume wrote' pfcli add --resume=fifo out.hyll log
    fails 1 'this is an input' pfcli add --resume=./empty out.hyll log empty
    fails 1 'this is DEST' pfcli add --resume=./out.hyll out.hyll log
    fails 1 'write in its folder' pfcli add --resume=missing/state out.hyll log
    fails 1 'fifo: --resume needs regular files' pfcli add --resume=state out.hyll log fifo
    users 1 5 | fails 1 'needs regular files' pfcli add --resume=state out.hyll
    fails 2 'needs a file as DEST' pfcli add --resume=state - log
    cmp log precious
    [[ ! -s empty && ! -e out.hyll && ! -e state ]]
}

@test "a sketch that was restored, or has another writer, is filled again, and -v says why" {
    local name
    seq -f '%.0f k' 5 >log
    for name in a.hyll 'keys/{}.hyll'; do
        local add=(pfcli add -f 1 "$name")
        [[ $name == a.hyll ]] || add+=(--by 2)
        echo z k | "${add[@]}"
        cp -R "${name%/*}" backup
        "${add[@]}" --resume state log
        echo y k | "${add[@]}"
        run -0 "${add[@]}" -v --resume state log
        [[ $output == *'not as the last run left it, so everything is read'*' 5 records read'* ]]
        rm -r "${name%/*}"
        mv backup "${name%/*}"
        "${add[@]}" --resume state log
        counts 6 "$name"
    done
}

@test "a backup that counts more than the lost sketch's heir does not pass for it" {
    job() { pfcli add -q --exact --resume=state out.hyll log; }
    seq 100 >log && job
    cp out.hyll backup
    seq 101 130 >log && job
    rm out.hyll && job
    cp backup out.hyll && job
    counts 130 out.hyll
}

@test "files of DEST that the job never saved to cost nothing" {
    echo 'a 1' >log
    pfcli add --by 1 -f 2 --resume=state 'out/{}.hyll' log
    echo 'b 2' | pfcli add --by 1 -f 2 'out/{}.hyll'
    run -0 pfcli add -v --by 1 -f 2 --resume=state './out/{}.hyll' log
    [[ $output == *' 0 records read'* ]]
}

@test "a sketch that is restored while the run waits to save is filled by that run" {
    need flock
    mkdir out
    echo 0 | pfcli add --exact out/a.hyll
    cp out/a.hyll backup
    seq 50 >log
    pfcli add --resume=state out/a.hyll log
    seq 51 60 >>log
    exec 7<out
    flock 7
    pfcli add -v --resume=state out/a.hyll log 2>said 7<&- &
    local pid=$!
    eventually grep -q ' 10 records read' said
    cp backup out/a.hyll
    exec 7<&-
    wait "$pid"
    grep -q 'changed during the run' said
    counts 61 out/a.hyll
}

@test "an export with one value changed is read again, whether it is as long or longer" {
    seq -f 'u%07.0f' 400000 >dump
    reads 400000 dump
    printf v | dd of=dump bs=1 seek=$((70000 * 9)) conv=notrunc status=none
    reads 400000 dump
    printf v | dd of=dump bs=1 seek=$((70001 * 9)) conv=notrunc status=none
    echo w >>dump
    reads 400001 dump
    echo x >>dump
    reads 1 dump
    counts 400004 resumed.hyll
}

@test "an export that had rested is read again, though it keeps its size and time" {
    { echo id && seq -f 'u%07.0f' 400000; } >dump
    touch -r dump before
    # Only a file that has rested for two seconds is trusted by its times.
    sleep 2
    reads 400000 --csv -f id dump
    reads 0 --csv -f id dump
    printf v | dd of=dump bs=1 seek=$((3 + 70000 * 9)) conv=notrunc status=none
    touch -r before dump
    reads 400000 --csv -f id dump
}

@test "many files of one size and header are each found, also as copies" {
    local n header
    header=$(seq -s , -f 'column%.0f' 600)
    mkdir in
    for n in {100..139}; do printf '%s\n%s\n' "$header" "$(seq -s , -f "$n-%03.0f" 600)" >"in/$n"; done
    reads 40 --csv -f column1 in/*
    cp -R in copy
    reads 0 --csv -f column1 copy/*
    counts 40 resumed.hyll
}

@test "a log that changes its format fails when it would without --resume" {
    head -n 20 "$SOURCE/samples/access.log" >log
    pfcli add --log --resume=state out.hyll log
    users 1 15 >>log
    pfcli add --log --resume=state out.hyll log
    users 16 30 >>log
    fails 1 'log: 30 of 50 records are malformed' pfcli add --log out.hyll log
    fails 1 'log: 30 of 50 records are malformed' pfcli add --log --resume=state out.hyll log
}

@test "a live log that is gone gets a warning, but not one that was rotated or has aged away" {
    local add=(pfcli add --exact --resume=state out.hyll)
    users 1 100 >log.1
    users 101 200 >log
    "${add[@]}" log log.1
    users 201 210 >>log
    rm log.1
    gzip <log >log.1.gz
    users 301 400 >log
    run -0 "${add[@]}" log log.1.gz
    same "$output" ''

    users 501 600 >log
    run -0 "${add[@]}" log log.1.gz
    [[ $output == *'warning: log: the log that the last run read here is gone'* ]]
    users 701 800 >other
    run -0 "${add[@]}" other
    [[ $output == *'warning: state: a log that the last run read is gone'* ]]
    counts 510 out.hyll
}

@test "a table that is exported anew gets no warning" {
    { echo id && users 1 5; } >dump
    pfcli add --csv -f id --resume=state out.hyll dump
    { echo id && users 6 9; } >dump
    run -0 pfcli add --csv -f id --resume=state out.hyll dump
    same "$output" ''
    counts 9 out.hyll
}
