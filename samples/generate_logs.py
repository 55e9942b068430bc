"""Writes the sample system and IIS logs into a folder: python3 samples/generate_logs.py samples

Everything is invented, as in generate.py.
"""

from datetime import timedelta
from typing import TextIO

from generate import BROWSERS, MONDAY, NETWORKS, PATHS, REFERERS, Dice, address, write_samples

GUESSED_USERS = ["root", "invalid user admin", "invalid user test", "invalid user oracle"]
IIS_FIELDS = (
    "date time s-ip cs-method cs-uri-stem cs-uri-query s-port cs-username c-ip cs(User-Agent) "
    "cs(Referer) sc-status sc-substatus sc-win32-status time-taken"
)


def write_auth(out: TextIO, dice: Dice) -> None:
    for pid, time in enumerate(dice.times(MONDAY, 3, 240), 2100):
        origin = f"from {address(dice.skewed(120))} port {32768 + dice.below(28000)} ssh2"
        program, message = dice.pick(
            [
                ("sshd", f"Failed password for {dice.pick(GUESSED_USERS)} {origin}"),
                ("sshd", "Accepted publickey for ann from 192.0.2.200 port 50022 ssh2"),
                ("CRON", "pam_unix(cron:session): session closed for user root"),
            ]
        )
        out.write(f"{time.isoformat(timespec='microseconds')} gate {program}[{pid}]: {message}\n")


def write_kern(out: TextIO, dice: Dice) -> None:
    for time in dice.times(MONDAY, 1, 150):
        network = dice.skewed(len(NETWORKS))
        port = 1 + dice.below(1024) if network == 1 else dice.pick([22, 23, 445, 3389, 8080])
        out.write(
            f"{time.isoformat(timespec='microseconds')} gate kernel: [UFW BLOCK] IN=eth0 OUT= "
            f"SRC={NETWORKS[network]}.{1 + dice.below(40)} DST=192.0.2.250 LEN=44 TOS=0x00 "
            f"PREC=0x00 TTL={40 + dice.below(20)} ID={dice.below(65536)} PROTO=TCP "
            f"SPT={32768 + dice.below(28000)} DPT={port} WINDOW=1024 RES=0x00 SYN URGP=0\n"
        )


def write_iis(out: TextIO, dice: Dice) -> None:
    day = MONDAY + timedelta(days=1)
    out.write(
        "#Software: Microsoft Internet Information Services 10.0\r\n#Version: 1.0\r\n"
        f"#Date: {day:%Y-%m-%d %H:%M:%S}\r\n#Fields: {IIS_FIELDS}\r\n"
    )
    for time in dice.times(day, 1, 200):
        reader = dice.skewed(300)
        path, _, query = dice.pick(PATHS).partition("?")
        out.write(
            f"{time:%Y-%m-%d %H:%M:%S} 192.0.2.250 GET {path} {query or '-'} 443 - "
            f"{address(reader)} {BROWSERS[reader % 7 % 3].replace(' ', '+')} "
            f"{dice.pick(REFERERS)} {dice.pick([200, 304, 404])} 0 0 {dice.below(300)}\r\n"
        )


if __name__ == "__main__":
    write_samples(
        ("auth.log", write_auth, 0),
        ("kern.log", write_kern, 1),
        ("u_ex261103.log", write_iis, 2),
    )
