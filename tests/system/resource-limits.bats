#!/usr/bin/env bats
# Reading with little memory, few files or no threads, and input that is built to exhaust them.

load ../support/helpers
load ../support/reading

# within MIB COMMAND...: the limit is on address space, of which each thread's malloc wants much.
within() (
    ulimit -v $(($1 * 1024))
    MALLOC_ARENA_MAX=1 exec timeout 120 "${@:2}"
)

# peak_is_under MIB ARGUMENT...
peak_is_under() {
    [[ -x /usr/bin/time ]] || skip 'time is not installed'
    /usr/bin/time -f %M -o peak pfcli "${@:2}" >result
    echo "pfcli ${*:2}: $(<peak) KiB"
    (($(<peak) < $1 * 1024))
}

endless() {
    yes "$1" | tr -d '\n'
}

@test "an endless line is refused" {
    fails 1 'longer than 64 MiB' within 200 pfcli distinct < <(endless abcdefgh)
    fails 1 'longer than 64 MiB' within 200 pfcli distinct --raw /dev/zero
    fails 1 'longer than 64 MiB' within 200 pfcli distinct --json -f a < <(endless '{"a":')
    fails 1 'no header was found' within 200 pfcli distinct --csv -f a < <(endless a,)
}

@test "a CSV quote that never closes is refused" {
    local row
    for row in 1,2345678 '"",""'; do
        fails 1 'longer than 64 MiB; is a quote not closed' \
            within 200 pfcli distinct --csv -f a < <(printf 'a,b\n1,"\n' && yes "$row")
    done
}

@test "JSON nested a million deep needs no stack" {
    {
        printf '{"a":' && repeat 1000000 '[' && repeat 1000000 ']' && echo ',"id":1}'
        endless '{"a":' | head -c 5000000 && printf 1 && repeat 999999 '}' && echo ',"id":2}'
        endless '{"a":' | head -c 5000000
    } >input
    ulimit -s 256
    same "$(checked within 100 pfcli distinct -f id --by a.a.a --json input 2>warning)" $'-\t2'
    grep -q 'line 3: .*1 of 3 records skipped' warning
}

@test "long runs of what scanners look for do not take quadratic time" {
    local piece
    for piece in "\\" '\"' '] "' ' -' ', ' '"a":' '"' $'\xef\xbb\xbf' $'\xef\xbb\xbf"' '"" '; do
        endless "$piece" | head -c 3000000 >run
        { cat run && echo ' [03/Nov/2026:14:05:09 +0000] "' && printf '1 - - [1] "' && cat run &&
            printf '\n2 - - [2] "" 200 1 "" "x"\n'; } >input
        # The last line is sound; the two before it may be.
        [[ $(checked within 100 pfcli distinct -q --log -f ip,agent input) == [123] ]]
        { printf '{"b":"' && cat run && printf '\n{' && cat run && printf '\n{"a":1}\n'; } >input
        within 100 pfcli distinct -q --json -f a,a.b --by c input || (($? == 1))
        { echo a,b && cat run && printf '\nx' && cat run; } >input
        within 100 pfcli distinct -q --csv -f a input || (($? == 1))
    done
}

@test "too many groups are refused before memory runs out" {
    fails 1 '--max-memory' within 100 pfcli add -j 4 --by 1 --max-memory 32M '{}.hyll' < <(seq inf)
    same "$(echo ./*)" './*'
}

@test "an xz header that asks for 4 GiB is refused" {
    need_library xz
    generate xz_window 40 >input
    fails 1 'window over 128 MiB' within 50 pfcli distinct input
}

@test "keys that collide under MurmurHash stay apart" {
    generate colliding_keys 15 >keys
    awk '{ print $0, "a"; print $0, "b" }' keys >input
    checked within 200 pfcli distinct -j 3 -f 2 --by 1 input |
        cmp - <(LC_ALL=C sort keys | sed 's/$/\t2/')
    checked within 200 pfcli columns -j 3 -f 2 --by 1 input |
        cmp - <(LC_ALL=C sort keys | sed 's/$/\t2\t2\t2/')
}

@test "wherever memory runs out, add says so and leaves DEST alone" {
    local limit status failed=0
    { users 1 300000 && repeat 3000000 x; } >plain
    gzip -1 <plain >packed
    echo earlier | pfcli add old.hyll
    cp old.hyll new.hyll
    pfcli add new.hyll plain
    for limit in {4..40}; do
        within "$limit" pfcli --version &>/dev/null || continue
        cp old.hyll dest.hyll
        status=0
        within "$limit" pfcli add -j 4 dest.hyll packed plain 2>message || status=$?
        if ((status == 0)); then
            cmp dest.hyll new.hyll
        else
            same "$status: $(<message)" '1: pfcli: out of memory'
            cmp dest.hyll old.hyll
            ((++failed))
        fi
    done
    ((failed > 0 && status == 0))
}

@test "the work is done even if threads cannot start" {
    local from
    need_tracing
    users 0 999999 >input
    for from in 1 2; do
        same "$(checked strace -o trace -e trace='/^clone' \
            -e inject="/^clone:error=EAGAIN:when=$from+" \
            pfcli distinct --precision=14 -j 4 input)" 999674
        grep -q INJECTED trace
    done
}

@test "small inputs start no threads" {
    need_tracing
    users 1 50000 >input
    same "$(checked strace -o trace -e trace='/^clone' pfcli distinct -j 8 input)" 50000
    run -1 grep clone trace
}

@test "many inputs need few open files" {
    users 0 999999 | split -l 20000 - part.
    gzip -1 part.*
    few_files() (
        exec 3>&- 4>&-
        ulimit -n 5
        exec "$@"
    )
    same "$(few_files pfcli distinct --precision=14 -j 8 part.*)" 999674
}

@test "memory stays under 16 MiB however many lines there are" {
    yes '192.0.2.1 - - [03/Nov/2026:14:05:09 +0000] "GET / HTTP/1.1" 200 5 "-" "curl"' |
        head -n 1000000 >input
    gzip -1 <input >input.gz
    peak_is_under 16 distinct --precision=14 -j 8 < <(seq 10000000)
    (($(<result) > 9700000 && $(<result) < 10300000))
    peak_is_under 16 add -j 8 dest.hyll input input.gz
    same "$(pfcli count dest.hyll)" 1
    peak_is_under 16 distinct -j 8 --log -f ip,agent --by day input.gz input.gz input
    same "$(<result)" $'2026-11-03\t1'
    peak_is_under 16 distinct -j 8 --csv --no-header -d , -f 1 input
    same "$(<result)" 1
}

@test "long records cost about the size of one, at any thread count" {
    local threads
    { repeat 20000000 x && users 1 30000; } >part
    cat part part part part part >input
    for threads in 1 8; do
        peak_is_under $((16 + 20)) distinct -j "$threads" input
        same "$(<result)" 30000
    done
}

@test "memory does not grow with the number of chunks" {
    users 0 999999 >input
    truncate -s 2G input
    peak_is_under 8 distinct --precision=14 -j 4 input
    same "$(<result)" 999674
}

@test "a long window of small sketches takes no more memory than they do" {
    seq 50000 | awk '{ print $1, 1700000040 + 60 * $1 }' |
        pfcli add -f 1 --by 2:minute --time-zone UTC - >stream
    peak_is_under 24 count --window 45000 --max-memory 16M stream
    same "$(wc -l <result)" 50000
    same "$(tail -n 1 result | cut -f 2)" "$(seq 5001 50000 | pfcli distinct --precision=14)"
}

@test "inspect needs little memory for long output, and prints none if it fails" {
    yes HYLLsAAAB | head -n 200000 >stream
    mkdir spool
    TMPDIR=spool peak_is_under 12 inspect stream
    yes "$(head -n 1 stream | pfcli inspect | sed 's/^file .*/file       stream/')"$'\n' |
        head -n "$(wc -l <result)" | cmp - result
    same "$(grep -c ^file result)" 200000
    TMPDIR=missing fails 1 'missing: cannot keep the output*TMPDIR' pfcli inspect stream
    echo junk >>stream
    TMPDIR=spool fails 1 'not a sketch' pfcli inspect stream
    same "$(ls -A spool)" ''
}
