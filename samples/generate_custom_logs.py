"""Writes the samples for --log-format into a folder: python3 samples/generate_custom_logs.py samples

Everything is invented, as in generate.py.
"""

from typing import TextIO

from generate import BROWSERS, MONDAY, PATHS, Dice, address, write_samples

HOSTS = ["www.example.com", "shop.example.com", "docs.example.org"]


def write_custom(out: TextIO, dice: Dice) -> None:
    """As nginx writes '$time_iso8601|$host|"$request"|$status|$remote_addr'."""
    for time in dice.times(MONDAY, 2, 200):
        request = f"GET {dice.pick(PATHS)} HTTP/1.1"
        status = 200 if dice.below(20) else 404
        ip = address(dice.skewed(150))
        out.write(f'{time.isoformat()}|{dice.pick(HOSTS)}|"{request}"|{status}|{ip}\n')


def write_alb(out: TextIO, dice: Dice) -> None:
    for number, time in enumerate(dice.times(MONDAY, 1, 80)):
        stamp = f"{time:%Y-%m-%dT%H:%M:%S}.{dice.below(10**6):06}Z"
        ip = address(dice.skewed(60)) if dice.below(5) else f"10.0.1.{dice.below(4) + 1}"
        status = dice.pick([200, 200, 502, 404, 503])
        host = dice.pick(HOSTS)
        out.write(
            f"https {stamp} app/web/0123 {ip}:{1024 + dice.below(60000)} 10.0.0.5:80 "
            f"0.000 0.{dice.below(1000):03} 0.000 {status} {status} 120 {500 + dice.below(9000)} "
            f'"GET https://{host}:443{dice.pick(PATHS)} HTTP/1.1" "{dice.pick(BROWSERS)}" '
            "TLS_AES_128_GCM_SHA256 TLSv1.3 "
            "arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/web/4567 "
            f'"Root=1-{number:08x}" "{host}" "session-reused" 0 {stamp} "forward" "-" "-" '
            f'"10.0.0.5:80" "{status}" "-" "-" TID_{number:08x}\n'
        )


if __name__ == "__main__":
    write_samples(("custom.log", write_custom, 10), ("alb.log", write_alb, 7))
