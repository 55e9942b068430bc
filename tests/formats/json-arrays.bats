#!/usr/bin/env bats
# A * in a JSON path makes a record of each member of an array.

load ../support/helpers
load ../support/reading

# Seeded orders, whose arrays are missing, empty, short, or longer than a batch.
orders() {
    need python3
    python3 - <<'END'
import json, random
random.seed(3)
def word():
    return random.choice(["", '"],', "\\", "é", "}{", "x" * 70]) + f"w{random.randrange(3000)}"
def some(make, sizes):
    return [make() for _ in range(random.choice(sizes))]
def shuffled(**members):
    kept = [pair for pair in members.items() if random.random() < 0.9]
    return dict(random.sample(kept, len(kept)))
def item():
    return shuffled(id=random.choice([word(), random.randrange(9000), None]), kind=f"k\\{random.randrange(3)}",
                    more={"id": "inner", "items": [{"id": "deep"}]}, tags=some(word, [0, 1, 3]))
for _ in range(400):
    order = shuffled(user=word(), id="outer", items=some(item, [0, 1, 2, 5] * 20 + [1500]))
    print(json.dumps(order, separators=random.choice([(",", ":"), (", ", ": ")])))
END
}

@test "members give what jq finds, in lines and documents, with any number of threads" {
    need jq
    local layout threads
    orders >lines
    jq -r '.items[]?.id // empty' lines | sketch_of >ids
    jq -r '.user as $user | .items[]? | select(.kind == "k\\1") | .id as $id | .tags[]?
        | select($user and $id) | "\($user)\t\(.)\t\($id)"' lines | sketch_of >nested
    for layout in cat 'jq .' 'jq -cs .' 'jq -cj .' gzip; do
        $layout <lines >input
        for threads in 1 3; do
            gives ids --json -j "$threads" -f 'items.*.id' input
            gives nested --json -j "$threads" -f 'user,items.*.tags.*,items.*.id' \
                --where 'items.*.kind=k*1' input
        done
    done
}

@test "a CloudTrail file is one compressed object with no line end" {
    printf '{"Records":[{"ip":"a","event":"Get"},{"event":"Put","ip":"a"},{"ip":"b","event":"Get"}]}' |
        gzip >one.gz
    printf '{"Records":[{"ip":"c","event":"Get"}]}' | gzip >two.gz
    local options=(--json --strict -f 'Records.*.ip' --by 'Records.*.event')
    same "$(table "${options[@]}" one.gz two.gz)" 'Get=3 Put=1'
    same "$(cat one.gz two.gz | table "${options[@]}")" 'Get=3 Put=1'
}

@test "an empty array makes no record, and a missing one leaves its fields missing" {
    given '%s\n' '{"u":1,"t":["a",2, true ,null]}' '{"u":2,"t":[ ]}'
    same "$(table --json --strict -f u --by 't.*' input)" '-=1 2=1 a=1 true=1'
    given '{"u":1%s}\n' ',"t":["a"]' '' ',"t":null' ',"t":"b"' ',"t":{"*":"c"}'
    finds --json -f 't.*' -- a
    [[ $(said pfcli distinct --json -f 't.*' input) == *"line 2: it has no field 't.*' (4 of 5"* ]]
    refuses "no field 'x.\*'" --json -f 'x.*' input
}

@test "stars mix with each other and with numbers" {
    given '{"m":[[1,2],[],[3]],"n":[0,{"a":["x","y"]}]}\n'
    finds --json --strict -f 'm.*.*' -- 1 2 3
    finds --json -f 'm.*.0' -- 1 3
    finds --json --strict -f 'n.1.a.*' -- x y
    finds --json --strict -f 'n.1.a.*,n.1.a.0' -- $'x\tx' $'y\tx'
    refuses "field 'm.\*' is an array of several" --json --strict -f 'm.*' input
    refuses "field 'm' is an array of several" --json --strict -f 'm.*.*,m' input
}

@test "an escaped star is a key" {
    given '{"*":1,"a":{"*":2},"b*":3,"c":[{"*":4}]}\n'
    finds --json --strict -f '\*,a.\*,b*,b\*' -- $'1\t2\t3\t3'
    finds --json --strict -f 'c.*.\*' -- 4
}

@test "paths with a star must share an array, and cannot start with one" {
    local by
    for by in 'b.*' 'a.*.y.*' 'a.0.*'; do
        fails 2 '--by: paths with \* must share one array' \
            pfcli distinct --json -f 'a.*.x.*' --by "$by" /dev/null
    done
    fails 2 'must share one array' pfcli distinct --json -f 'a.*b.*,a.*' /dev/null
    fails 2 'records already' pfcli distinct --json -f '*.id' /dev/null
}

@test "a line that breaks after some members adds none of them" {
    local count rest
    for count in 2 5000; do
        for rest in '' '{"i":"cu' '{"i":0}' '{"i":0}}' '{"i":tru}]}' '{"i":"\q"}]}' ']}' \
            '{"i":0}{"i":0}]}' 'x]}' '{"i":0,"j":"x},{"i":0,"j":"y}]}' '{"a":[{"i":0}]}'; do
            given '%s\n' '{"a":[{"i":"first"}]}' \
                "{\"a\":[$(seq -s '' -f '{"i":%g},' "$count")$rest" '{"a":[{"i":"last"}]}'
            finds --json -f 'a.*.i' -- first last
            [[ $(said pfcli distinct --json -f 'a.*.i' input) == *'line 2: '*'(1 of 3'* ]]
        done
        same "$(pfcli columns -q --json --where 'a.*.i=*' input)" $'a.*.i\t2\t2'
    done
}

@test "a member that is skipped is named by its own line" {
    given '{\n "a": [\n  {"i": 1},\n  {"j": 2}\n ]\n}\n'
    refuses "line 4: it has no field 'a.\*.i'" --json --strict -f 'a.*.i' input
}

@test "columns and --in count members" {
    need_library pcre2
    given '%s\n' '{"u":"x","a":[{"i":1,"k":"p"},{"i":2,"k":"q"},{"i":3,"k":"p","t":[1,2]}],"z":0}'
    same "$(pfcli columns --json -f 'u,a.*.k' input | tr '\t' = | paste -s -d ' ')" 'u=1=3 a.*.k=2=3'
    same "$(pfcli columns --json --where 'a.*.k=p' input | tr '\t' = | paste -s -d ' ')" \
        'a.*.i=2=2 a.*.k=1=2 a.*.t=1=1 u=1=2 z=1=2'
    finds --json --regex '[^p]' --in 'a.*.k' -f 'a.*.i' -- 2
}

@test "strings of any length are read among members of other kinds, with any spacing" {
    need jq python3
    python3 - >input <<'END'
import json, random
random.seed(5)
def member():
    plain = "x" * random.choice([0, 0, 0, random.randrange(140)]) + f"w{random.randrange(9000)}"
    return random.choice([plain] * 9 + [plain + "\\", '",' + plain, "]" + plain, 7, None])
for number in range(600):
    tags = [member() for _ in range(random.choice([0, 1, 2, 9, 30] * 20 + [1200]))]
    comma = random.choice([",", ", ", " ,\t"])
    print(json.dumps({"user": f"u{number}", "tags": tags}, separators=(comma, ":")))
END
    jq -r '.tags[] // empty' input | sketch_of >tags
    jq -r '"\(.user)\t\(.tags[] // empty)"' input | sketch_of >pairs
    gives tags --json -f 'tags.*' input
    gives pairs --json -f 'user,tags.*' input
}
