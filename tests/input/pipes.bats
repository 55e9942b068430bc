#!/usr/bin/env bats
# Pipes give all their data, however the writer fills them.

load ../support/helpers

# Copies standard input to a pipe as packets of $1 bytes, of which a short read drops the rest.
packets() {
    dd bs="$1" iflag=fullblock oflag=direct status=none
}

need_packets() {
    [[ $(echo a | packets 1) == a ]] || skip 'there are no pipes of packets here'
}

@test "lines come whole through a pipe of packets" {
    need_packets
    seq -f %015.0f 50000 >input
    local size
    for size in 100 4000 4096 100000; do
        same "$(packets "$size" <input | pfcli distinct --exact)" 50000
    done
}

@test "so do compressed lines" {
    need_packets
    same "$(seq 50000 | gzip | packets 4000 | pfcli distinct --exact)" 50000
}

@test "so do sketches" {
    need_packets
    seq 20000 | sed 's/.*/& &/' | pfcli add --exact -f 1 --by 2 - >stream
    same "$(packets 4000 <stream | pfcli count --exact)" 20000
    same "$(pfcli count --exact <(packets 4000 <stream))" 20000
}

@test "so does a list of names" {
    need_packets
    local long
    long=$(printf %0200d 0)
    mkdir "$long"
    seq 900 | split -l 1 -a 3 - "$long/"
    same "$(printf '%s\0' "$long"/* | packets 4000 | pfcli distinct --exact --files0-from=-)" 900
}

@test "a writer may reuse the pages that it has lent to the pipe" {
    need cc
    cc -xc -o writer - <<'END' || skip 'there is no vmsplice here'
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Once one half fills the pipe, the other has been read. */
int main(void)
{
    const int size = fcntl(1, F_GETPIPE_SZ);
    char *halves = aligned_alloc(sysconf(_SC_PAGESIZE), 2 * size);
    for (int turn = 0, number = 0; number < 1 << 20; turn++) {
        char *half = halves + turn % 2 * size, line[17];
        for (int at = 0; at < size; at += 16) {
            snprintf(line, sizeof line, "%015d\n", number++);
            memcpy(half + at, line, 16);
        }
        for (long at = 0, lent; at < size; at += lent)
            if ((lent = vmsplice(1, &(struct iovec){half + at, size - at}, 1, 0)) < 0)
                return 1;
    }
}
END
    same "$(./writer | { sleep 0.1 && pfcli distinct --exact; })" 1048576
}

@test "a pipe that another program has made non-blocking is read to its end" {
    unblocked() {
        dd iflag=nonblock count=0 status=none || skip 'dd cannot set the flag here'
        pfcli "$@"
    }
    seq 100 | pfcli add s.hyll
    same "$({ sleep 0.2 && seq 100; } | unblocked distinct)" 100
    same "$({ sleep 0.2 && cat s.hyll; } | unblocked count)" 100
}
