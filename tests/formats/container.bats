#!/usr/bin/env bats
# --container: the log files of Docker and Kubernetes.

load ../support/helpers
load ../support/reading

TIME=2026-11-03T08:00:01.5Z
REQUEST='- - [02/Nov/2026:00:01:38 +0000] "GET / HTTP/1.1" 200 1'

# cri STREAM TAG CONTENT
cri() {
    printf '%s %s %s %s\n' "$TIME" "$@"
}

# docker STREAM TAG CONTENT: the same part, as Docker writes it.
docker() {
    local end=
    [[ $2 == P ]] || end='\n'
    printf '{"log":"%s%s","stream":"%s","time":"%s"}\n' "${3//\"/\\\"}" "$end" "$1" "$TIME"
}

# holds FILE ELEMENT...
holds() {
    same "$(cat "$1")" "$(printf '%s\n' "${@:2}" | sketch_of)"
}

@test "messages in parts agree with a model, for any threads and through a pipe" {
    for kind in cri docker; do
        for seed in 1 2; do
            generate random_container "$seed" "$kind" 8000
            cut -f 3 messages | sketch_of >expected
            for threads in 1 2 5; do
                gives expected --container --strict --threads="$threads" input
            done
            gzip -1 <input | pfcli add --container --format=ascii - | cmp - expected
            grep -a '^stderr' messages | cut -f 2 | sketch_of >expected
            gives expected --container -f container.time --where container.stream=stderr input
        done
    done
}

@test "--resume stores only whole messages, wherever the file is cut" {
    for kind in cri docker; do
        generate random_container 3 "$kind" 4000
        size=$(wc -c <input)
        : >"$kind.log"
        for step in {1..23}; do
            head -c $((size * step / 23)) input | tail -c +$(($(wc -c <"$kind.log") + 1)) >added
            cat added >>"$kind.log"
            pfcli add -q --container --strict --format=ascii --resume="$kind" "$kind.hyll" "$kind.log"
        done
        same "$(cat "$kind.hyll")" "$(cut -f 3 messages | sketch_of)"
    done
}

@test "--resume goes back to where no message was open, and still knows the line" {
    for kind in cri docker; do
        add=(pfcli add --container --format=ascii --resume="$kind" "$kind.hyll" "$kind.log")
        { $kind stdout F a && $kind stdout P b && $kind stderr P c && $kind stdout F d; } >"$kind.log"
        "${add[@]}"
        holds "$kind.hyll" a bd
        { $kind stderr F e && echo stray; } >>"$kind.log"
        [[ $(said "${add[@]}" -v) == *'line 6: '*' 3 records read'* ]]
        holds "$kind.hyll" a bd ce
    done
}

@test "--every saves one stream's messages while the other's is open" {
    for kind in cri docker; do
        mkfifo "$kind"
        env pfcli add --container --every 0.02 --format=ascii "$kind.hyll" <"$kind" 3>&- &
        local pid=$!
        exec {feed}>"$kind"
        { $kind stderr P a && $kind stdout F b; } >&"$feed"
        eventually holds "$kind.hyll" b
        { $kind stderr F c && $kind stdout P d; } >&"$feed"
        exec {feed}>&-
        wait "$pid"
        holds "$kind.hyll" b ac
    done
}

@test "a message that lacks its last part is left out, with a warning" {
    for kind in cri docker; do
        { $kind stdout F a && $kind stderr P b && $kind stdout F c; } >input
        finds --container -- a c
        [[ $(said pfcli distinct --container input) == *'warning: input: '*'parts'* ]]
    done
}

@test "a message that never ends meets the record limit" {
    for kind in cri docker; do
        part=$($kind stdout P "$(repeat 16384 x)")
        refuses 'on stdout is longer than 64 MiB' --container < <(yes "$part" 3>&-)
    done
}

@test "an open message does not hold up 64 MiB of the other stream" {
    line=$(cri stdout F "$(repeat 1000 x)")
    { cri stderr P a && yes "$line" | head -n 70000 && cri stderr F b; } >input
    finds --container -- "$(repeat 1000 x)" ab
}

@test "messages are lines: a CR ends one, and blanks and empty ones go" {
    { cri stdout F $' a \r' && cri stdout F $'b\rc' && cri stdout F '' && echo "$TIME stdout F"; } >input
    finds --container --strict -- a b c
    { docker stdout F ' a \r' && docker stdout F 'b\rc\nd' && docker stdout F ''; } >input
    finds --container --strict -- a b c d
}

@test "a file that was saved with CRLF and a byte-order mark reads the same" {
    for kind in cri docker; do
        { printf '\xef\xbb\xbf' && $kind stdout P a && echo && $kind stdout F b; } | sed 's/$/\r/' >input
        finds --container --strict -- ab
    done
}

@test "a line of neither kind is malformed, and is named by its place in the file" {
    while read -r line; do
        { cri stdout P a && docker stdout F b && echo "$line"; } >input
        refuses "input: line 3: *Docker's or CRI" --container --strict input
    done <<END
plain text
$TIME stdin F a
$TIME stdout a
$TIME stdout Fine
{"log":"a\n","stream":"stdout","time":"$TIME"
{"log":"a\q\n","stream":"stdout","time":"$TIME"}
{"log":"a\n","time":"$TIME"}
{"stream":"stdout","time":"$TIME"}
{"log":"a\n","attrs":][,"stream":"stdout","time":"$TIME"}
END
}

@test "the inner format's errors name the line of the file" {
    for kind in cri docker; do
        { $kind stdout P '192.0.2.1 ' && $kind stdout F "$REQUEST" && $kind stderr F ready; } >input
        refuses 'input: line 3: ' --container --log --strict input
        finds --container --log --strict --where container.stream=stdout -- 192.0.2.1
    done
}

@test "--json sees a joined message as one record" {
    for kind in cri docker; do
        { $kind stdout F '{"u":1}' && $kind stdout P '{"u":' && $kind stdout F '2}'; } >input
        finds --container --json --strict -f u -- 1 2
    done
}

@test "the samples hold the first requests of access.log" {
    head -n 200 "$SOURCE/samples/access.log" | cut -d ' ' -f 1 | sketch_of >expected
    for kind in cri docker; do
        gives expected --container --log --strict --where container.stream=stdout \
            "$SOURCE/samples/$kind.log"
    done
    python3 -B "$SOURCE/samples/generate_container_logs.py" .
    cmp cri.log "$SOURCE/samples/cri.log"
    cmp docker.log "$SOURCE/samples/docker.log"
}

@test "without --container, a format that would miscount names the option" {
    docker stdout F 'at=info user=ann n=1' >input
    refuses --container --logfmt -f user input
    refuses --container --json -f user input
    finds --json -f stream -- stdout
    docker stdout F "192.0.2.1 $REQUEST" >input
    refuses --container --log input

    cri stdout F "192.0.2.1 $REQUEST" >input
    finds --log -- 192.0.2.1
    fails 1 --container pfcli distinct --log --by vhost input
    refuses --container --syslog -f host input
    refuses --container --log-format '%h %l %u %t "%r" %>s %b' input
    cri stdout F '{"user":"ann"}' >input
    refuses --container --json -f user input
    cri stdout F 'user=ann' >input
    finds --logfmt -f user -- ann
    { cri stdout P 'user=b' && cri stdout F 'ob'; } >>input
    refuses --container --logfmt -f user input
    finds --container --logfmt -f user -- ann bob
}
