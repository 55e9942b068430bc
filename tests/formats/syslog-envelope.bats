#!/usr/bin/env bats
# --syslog in front of another format.
# shellcheck disable=SC2016 # servers' variables, not the shell's

load ../support/helpers
load ../support/reading

request='[04/Nov/2026:00:00:01 +0000] "GET / HTTP/1.1" 200 5'

firewall() {
    cat >input <<'EOF_LOG'
2026-11-03T10:00:00Z gate kernel: SRC=10.0.0.1 DPT=22 at=05.01.2020
2026-11-03T10:00:01Z gate kernel: SRC=10.0.0.1 DPT=80 at=05.01.2020
2026-11-04T10:00:02Z wall fw[7]:SRC=10.0.0.2 DPT=22 at=06.01.2020
<4>1 2026-11-04T10:00:03Z wall fw 8 - [x SRC="no"] SRC=10.0.0.2 DPT=23 at=06.01.2020
EOF_LOG
}

@test "a format reads the message, and the envelope's fields stand beside its own" {
    firewall
    local kernel
    for kernel in $(kernels); do
        same "$(PFCLI_KERNEL=$kernel table --strict --syslog --logfmt -f DPT \
            --by day,syslog.host,syslog.program,syslog.pid,SRC input)" \
            "$(printf '%s %s %s' 2026-11-03=gate=kernel=-=10.0.0.1=2 2026-11-04=wall=fw=7=10.0.0.2=1 \
                2026-11-04=wall=fw=8=10.0.0.2=1)"
    done
    same "$(pfcli distinct --logfmt --syslog -f syslog.host,DPT input)" 4
    same "$(pfcli distinct --syslog --logfmt -f SRC --where 'syslog.time>=2026-11-04' input)" 1
}

@test "--syslog alone knows its fields by their long names too" {
    firewall
    same "$(table --syslog -f pid --by day,syslog.host --where 'syslog.time>=2026-11-04' input)" \
        2026-11-04=wall=2
}

@test "--time-format describes the message, and not the envelope" {
    firewall
    same "$(table --syslog --logfmt -f DPT --by day,at:day --time-format %d.%m.%Y input)" \
        '2026-11-03=2020-01-05=2 2026-11-04=2020-01-06=2'
}

@test "day is the format's if that always has a time, and else the envelope's" {
    echo "2026-11-03T23:59:59Z web nginx: 10.0.0.1 - - $request" >input
    same "$(table --syslog --log --by day,syslog.time:day input)" 2026-11-04=2026-11-03=1
    same "$(table --syslog --log-format '$remote_addr - - [$time_local] $rest' --by day input)" \
        2026-11-04=1
    same "$(table --syslog --log-format '$remote_addr - $rest' --by day input)" 2026-11-03=1
}

@test "each object in a message has that message's envelope" {
    printf '2026-11-03T10:00:00Z %s\n' 'a app: {"u":1}{"u":2}' 'b app: {"u":1}' 'b app:' \
        'c app: {"u":3} {"u":4} {"u":5}' >input
    same "$(table --strict --syslog --json -f u --by syslog.host input)" \
        'a=2 b=1 c=3'
}

@test "--regex reads the message, or the field of --in" {
    need_library pcre2
    firewall
    same "$(pfcli distinct --syslog --logfmt -f DPT --regex '^SRC=10.0.0.2 ' input)" 2
    same "$(pfcli distinct --syslog --logfmt -f SRC --regex '^g' --in syslog.host input)" 1
    same "$(pfcli distinct --syslog --regex '^\S+ (?<where>gate|wall) ' -f where input)" 2
}

@test "a flaw in the message or in the envelope is named by the line of the file" {
    local first second threads
    for first in '2026-11-03T10:00:00Z h app: u="open' 'no envelope'; do
        for second in '2026-11-03T10:00:00Z h app: u="open' 'no envelope'; do
            awk -v first="$first" -v second="$second" 'BEGIN {
                for (i = 1; i <= 30000; i++)
                    print (i == 20001 ? first : i == 20003 ? second : i % 100 == 0 ? "" : \
                        "2026-11-03T10:00:00Z h app: u=" i)
            }' >input
            for threads in 1 3; do
                run -1 env pfcli distinct -j "$threads" --strict --syslog --logfmt -f u input
                [[ $output == *'input: line 20001: '* ]]
                run -0 env pfcli distinct -j "$threads" --exact --syslog --logfmt -f u input
                [[ $output == *'line 20001: '*'2 of 29700 records'* && $output == *29698* ]]
            done
        done
    done
}

@test "columns counts the keys of the message" {
    firewall
    run -0 env pfcli columns --syslog --logfmt input
    [[ $output == *$'DPT\t3\t4'* && $output == *$'SRC\t2\t4'* ]]
}

@test "formats with headers take no envelope" {
    local format
    for format in --csv --tsv --w3c; do
        run -2 env pfcli distinct --syslog "$format" -f a /dev/null
        [[ $output == *"--syslog and $format exclude each other"* ]]
    done
}

notices() {
    {
        printf '2026-11-03T10:00:00Z web start: notice %s\n' {1..30}
        printf "2026-11-03T10:00:00Z web nginx: 10.0.0.%s - - $request\n" 1 2
    } >input
    cut -d ' ' -f 4- input >bare
}

@test "what a filter leaves out is not malformed" {
    need_library pcre2
    notices
    same "$(pfcli distinct --strict --syslog --log --where syslog.program=nginx input)" 2
    same "$(pfcli distinct --strict --syslog --log --regex ' HTTP/' input)" 2
    same "$(pfcli distinct --strict --log --regex ' HTTP/' bare)" 2
    same "$(pfcli distinct --strict --log -f ip --regex '^(?<word>\w+)' --where word=10 bare)" 2
    printf 'a,b\n1,x\nnote,on,the data\n2,x\n' >input
    same "$(pfcli distinct --strict --csv -f a --regex ',x$' input)" 2
}

@test "a filter that needs the format cannot leave out a malformed record" {
    need_library pcre2
    notices
    run -1 env pfcli distinct --log --where status=200 bare
    [[ $output == *'30 of 32 records are malformed'*'--regex or --where can leave out'* ]]
    run -1 env pfcli distinct --log --regex 200 --in status bare
}

@test "a filter does not hide that the format suits none of the records that it keeps" {
    need_library pcre2
    printf 'notice %s\n' {1..100} >input
    run -1 env pfcli distinct --log --regex 'notice 1' input
    [[ $output == *'12 of 12 records are malformed'* ]]
    run -1 env pfcli distinct --log --regex 'notice 7$' input
}
