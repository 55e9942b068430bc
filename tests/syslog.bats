#!/usr/bin/env bats
# System logs.

load helpers
load reading

@test "--syslog splits each kind of line" {
    local line expected kernel
    while IFS='|' read -r line expected; do
        given '%b\n' "$line"
        for kernel in $(kernels); do
            same "$(PFCLI_KERNEL=$kernel table --strict --syslog -f time,message \
                --by time,host,program,pid,message input)" "$expected=1"
        done
    done <<'EOF_CASES'
Nov  3 14:05:09 gate sshd[12]: Failed: a [b]|Nov  3 14:05:09=gate=sshd=12=Failed: a [b]
Nov 3 14:05:09 gate su: x|Nov 3 14:05:09=gate=su=-=x
Nov 03 14:05:09.123456 gate postfix/smtpd[7]:x|Nov 03 14:05:09.123456=gate=postfix/smtpd=7=x
Nov 13 14:05:09 gate app[7] x y|Nov 13 14:05:09=gate=app=7=x y
Nov 13 14:05:09 gate app[7]:|Nov 13 14:05:09=gate=app=7=-
Nov 13 14:05:09 gate -- MARK --|Nov 13 14:05:09=gate=-=-=-- MARK --
Nov 13 14:05:09 gate [ 1.5] x|Nov 13 14:05:09=gate=-=-=[ 1.5] x
Nov 13 14:05:09 2001:db8:: su: x|Nov 13 14:05:09=2001:db8::=su=-=x
<13>Nov 13 14:05:09 ann[5]: x|Nov 13 14:05:09=-=ann=5=x
2026-11-03T14:05:09.5+01:00  gate  kernel: [1.5] x|2026-11-03T14:05:09.5+01:00=gate=kernel=-=[1.5] x
<165>1 2026-11-03T14:05:09Z gate app 7 ID - x y|2026-11-03T14:05:09Z=gate=app=7=x y
<1>1 - - - - - [a b="\\"] ["][c] \xef\xbb\xbf[x]|-=-=-=-=[x]
1 2026-11-03T14:05:09Z gate app - - [a]|2026-11-03T14:05:09Z=gate=app=-=-
EOF_CASES
}

@test "--syslog reads what logger writes" {
    need logger
    local style
    for style in --rfc3164 --rfc5424 --rfc5424=notq --rfc5424=notime,nohost; do
        logger --no-act --stderr --socket-errors=off --socket "$PWD/none" "$style" \
            --id=42 --tag app 'a: [b] c' 2>>input
    done
    same "$(wc -l <input)" 4
    same "$(table --strict --syslog -f message --by program,pid,message input)" 'app=42=a: [b] c=1'
}

@test "--syslog refuses other lines and unknown fields" {
    given 'Nov  3 14:05:09 a b: c\n-- Boot 1f --\n'
    refuses '*line 2*does not start with a time*' --strict --syslog -f host input
    given 'Nov  3 14:05:09 gat\n'
    refuses '*line 1*cut short*' --strict --syslog -f host input
    given '<1>1 - a b - - [c d="]\n'
    refuses '*line 1*cut short*' --strict --syslog -f host input
    refuses '*malformed*' --syslog -f host "$SOURCE/samples/access.log"
    fails 2 "*no field 'ip'*" pfcli distinct --syslog -f ip input
}

@test "--syslog agrees with cut on the sample" {
    cut -d ' ' -f 4- "$SOURCE/samples/auth.log" | pfcli add --format=ascii - >expected
    gives expected --syslog -f message "$SOURCE/samples/auth.log"
    same "$(table --syslog -f program --by day "$SOURCE/samples/auth.log")" \
        '2026-11-02=2 2026-11-03=2 2026-11-04=2'
}

@test "the sample logs are what their generator writes" {
    need python3
    python3 -B "$SOURCE/samples/generate_logs.py" .
    local name
    for name in auth.log kern.log u_ex261103.log; do
        cmp "$name" "$SOURCE/samples/$name"
    done
}
