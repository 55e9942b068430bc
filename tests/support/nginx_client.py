"""Sends odd requests to the server at ./socket, and writes `expected.FIELD`: the stream of each
request's number by that field. The number travels as the first of X-Forwarded-For."""

import base64
import random
import socket
from pathlib import Path

import model
from values import random_value, trouble_without

GARBAGE = [b"\x16\x03\x01\x02\x00\x01", b'" 200 1 "a" "b', b"get it", b"\\", b"SSH-2.0-x", b"{}"]


def as_logged(value: str) -> bytes:
    plain = set(range(0x20, 0x7F)) - set(b'"\\')
    return b"".join(b"%c" % b if b in plain else b"\\x%02X" % b for b in value.encode())


def send(request: bytes) -> bytes:
    """Returns the status."""
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect("socket")
        connection.sendall(request)
        return connection.makefile("rb").read()[9:12]


def header_value(excluded: str = "") -> str:
    trouble = trouble_without("\r\n\t" + excluded) + ['] "', " - ", " [03/Nov/2026] "]
    return random_value(trouble).strip(" ")


def visit(number: int) -> dict[str, str]:
    trouble = trouble_without("\r\n\t\x01 ")
    path = "/" + random_value(trouble)
    sent = {
        "method": random.choice(["GET", "POST", "PROPFIND", "M-SEARCH"]),
        "path": path,
        "url": path + random.choice(["", "?" + random_value(trouble + ["?"])]),
        "user": header_value(":"),
        "referer": header_value(),
        "agent": header_value(),
        "vhost": f"host{number}.example",
        "ip": random.choice([f"192.0.2.{number % 256}", f"2001:db8::{number + 1:x}"]),
    }
    request = [
        f"{sent['method']} {sent['url']} HTTP/1.{number % 2}",
        f"Host: {sent['vhost']}",
        "Authorization: Basic " + base64.b64encode(sent["user"].encode() + b":x").decode(),
        f"Referer: {sent['referer']}",
        f"User-Agent: {sent['agent']}",
        f"X-Real-IP: {sent['ip']}",
        f"X-Forwarded-For: {number}" + random.choice(["", ", 192.0.2.1"]),
        "Connection: close\r\n\r\n",
    ]
    return sent | {"status": send("\r\n".join(request).encode()).decode()}


random.seed(1)
visits = [visit(number) for number in range(400)]
for garbage in GARBAGE:
    send(garbage + b"\r\n\r\n")
for field in visits[0]:
    Path(f"expected.{field}").write_bytes(
        model.stream(((as_logged(v[field]),), [b"%d" % n]) for n, v in enumerate(visits))
    )
