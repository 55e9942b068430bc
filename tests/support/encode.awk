# The encodings of hyll(5), written apart from pfcli's. Reads lines of INDEX RANK, with rising
# indexes, and prints them in `encoding` whatever their number. Needs LC_ALL=C.

{
    rank[$1] = $2
    order[count++] = $1
}

function ascii_sparse(    digits, i, place) {
    digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
    printf "HYLLs"
    for (i = 0; i < count; i++)
        for (place = 64 ^ 3; place >= 1; place /= 64)
            printf "%s", substr(digits, int((order[i] * 64 + rank[order[i]]) / place) % 64 + 1, 1)
}

function ascii_dense(    i) {
    printf "HYLLd"
    for (i = 0; i < 16384; i++)
        printf "%c", 48 + rank[i]
}

# The cached count is marked as stale.
function redis_header(tag,    i) {
    printf "HYLL%c", tag
    for (i = 0; i < 10; i++)
        printf "%c", 0
    printf "%c", 128
}

function zeros(run) {
    if (run > 64)
        printf "%c%c", 64 + int((run - 1) / 256), (run - 1) % 256
    else if (run > 0)
        printf "%c", run - 1
}

function redis_sparse(    i, covered) {
    redis_header(1)
    for (i = 0; i < count; i++) {
        zeros(order[i] - covered)
        printf "%c", 128 + (rank[order[i]] - 1) * 4
        covered = order[i] + 1
    }
    zeros(16384 - covered)
}

function redis_dense(    i, bits) {
    redis_header(0)
    for (i = 0; i < 16384; i += 4) {
        bits = rank[i] + rank[i + 1] * 64 + rank[i + 2] * 64 ^ 2 + rank[i + 3] * 64 ^ 3
        printf "%c%c%c", bits % 256, int(bits / 256) % 256, int(bits / 65536)
    }
}

END {
    if (encoding == "ascii-sparse")
        ascii_sparse()
    else if (encoding == "ascii-dense")
        ascii_dense()
    else if (encoding == "redis-sparse")
        redis_sparse()
    else if (encoding == "redis-dense")
        redis_dense()
    else
        exit 2
}
