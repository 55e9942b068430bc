"""Writes a container's log as its runtime would, and the messages that it holds.

random_container.py SEED KIND COUNT   writes `input`, and `messages` with a line for each:
                                      stream, time and message, between TABs
"""

import json
import random
import sys

WORDS = ["a", "GET", '"', "\\", '\\"', "\\n", "<b>&", "é", "\u2028", "😀", "\x1b[0m", "\x7f", "/"]
DECOYS = [" stdout P ", " stderr F ", '","stream":"stderr","time":"', "stdout", "stderr"]


def as_go_writes(text: str) -> str:
    spelled = json.dumps(text, ensure_ascii=False)
    for character in "<>&\u2028":
        spelled = spelled.replace(character, f"\\u{ord(character):04x}")
    return spelled


def line_of(
    dice: random.Random, kind: str, stream: str, time: str, content: str, is_last: bool
) -> str:
    if kind == "cri":
        return f"{time} {stream} {'F' if is_last else 'P'}{dice.choice(['', '', ':x'])} {content}\n"
    content += "\n" if is_last else ""
    if dice.random() < 0.05:
        return (
            json.dumps({"time": time, "attrs": {"log": "}"}, "stream": stream, "log": content})
            + "\n"
        )
    attrs = dice.choice(["", "", '"attrs":{"stream":"stderr","tag":"a\\"}","time":"x"},'])
    return f'{{"log":{as_go_writes(content)},"stream":"{stream}",{attrs}"time":"{time}"}}\n'


def parts_of(dice: random.Random, message: str) -> list[str]:
    message += dice.choice(["", "", "\r"])
    count = dice.choice([0, 0, 0, 1, 2, 5])
    cuts = sorted(dice.randint(1, len(message)) for _ in range(count))
    parts = [message[start:end] for start, end in zip([0, *cuts], [*cuts, len(message)])]
    # A CR that ends a line is the line's.
    return [message] if any(part.endswith("\r") for part in parts[:-1]) else parts


def main(seed: int, kind: str, count: int) -> None:
    dice = random.Random(seed)
    pending: dict[str, list[str]] = {"stdout": [], "stderr": []}
    share = 0.5
    with open("input", "w", encoding="utf-8", newline="") as log, open(
        "messages", "w", encoding="utf-8"
    ) as messages:
        number = 0
        while number < count or any(pending.values()):
            number += 1
            if dice.random() < 0.002:
                share = dice.choice([0, 0.01, 0.5, 1])
            stream = "stderr" if dice.random() < (share if number < count else 0.5) else "stdout"
            fraction = f".{number}".rstrip("0")
            time = f"2026-11-{1 + number % 28:02}T08:00:01{fraction}{dice.choice(['Z', '+01:00'])}"
            if not pending[stream]:
                if number >= count:
                    continue
                size = 150000 if dice.random() < 0.0005 else dice.randrange(40)
                message = f"m{number}{''.join(dice.choices(WORDS + DECOYS, k=size))}."
                messages.write(f"{stream}\t{time}\t{message}\n")
                pending[stream] = parts_of(dice, message)
            content = pending[stream].pop(0)
            log.write(line_of(dice, kind, stream, time, content, not pending[stream]))


main(int(sys.argv[1]), sys.argv[2], int(sys.argv[3]))
