# Sketches made without pfcli, and checks on the files that it saves.

# shellcheck disable=SC2034 # for the tests that load this
ENCODINGS=(ascii-sparse ascii-dense redis-sparse redis-dense)

# encode ENCODING: turns lines of INDEX RANK into a sketch.
encode() {
    LC_ALL=C awk -v encoding="$1" -f "$SOURCE/tests/support/encode.awk"
}

# random_registers SEED COUNT HIGHEST-RANK: about COUNT lines of INDEX<TAB>RANK, the same with any
# awk, by Park and Miller's generator.
random_registers() {
    awk -v state="$1" -v count="$2" -v highest="$3" '
        function below(limit) {
            state = state * 48271 % 2147483647
            return state % limit
        }
        BEGIN {
            for (i = 0; i < 16384; i++)
                if (below(16384) < count)
                    print i "\t" 1 + below(highest)
        }'
}

# Unites the lists of registers in the named files.
highest_registers() {
    sort -k 1,1n -k 2,2nr "$@" | awk '!seen[$1]++'
}

registers() {
    pfcli inspect --registers "$@"
}

# holds FILE TEXT: the file has these bytes and no others.
holds() {
    same "$(cat -- "$1" && echo .)" "$2."
}

# Lists the files under a folder, hidden ones too, on one line.
files_in() {
    find "$1" ! -type d -printf '%P\n' | LC_ALL=C sort | paste -s -d ' '
}

# Prints something that changes if any file under the path is made, written, replaced or removed.
snapshot() {
    find "$@" ! -type d -printf '%p %y %i %s %C@\n' | sort
}

# numbered_keys COUNT SKETCH: a stream with the keys 1 to COUNT.
numbered_keys() {
    seq -f $'%.0f\t'"$2" "$1"
}

# sealed TEXT: the text and its CRC-32, which gzip puts in its trailer.
sealed() {
    local bytes
    read -ra bytes < <(printf %s "$1" | gzip | tail -c 8 | od -A n -t x1)
    echo "$1${bytes[3]}${bytes[2]}${bytes[1]}${bytes[0]}"
}

# tagged SKETCH...: a line for each, with a tag that lists no ways.
tagged() {
    local sketch
    for sketch; do
        sealed "$sketch#1||"
    done
}

# holds_tagged FILE SKETCH
holds_tagged() {
    holds "$1" "$(tagged "$2")"$'\n'
}

# named NAMES LINE...: each sketch, with any key before it, and a tag that has these names.
named() {
    local line
    for line in "${@:2}"; do
        sealed "$line#2||$1|"
    done
}
