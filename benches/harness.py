"""Starts programs with and without a terminal, and times them in turns."""

from __future__ import annotations

import fcntl
import json
import os
import re
import select
import signal
import socket
import statistics
import struct
import subprocess
import termios
import time
import urllib.request
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Self

Env = Mapping[str, str]

# What a terminal replies, so that no peer is timed while it waits for that.
REPLIES: list[tuple[bytes, bytes]] = [
    (rb"\x1b\]10;\?", b"\x1b]10;rgb:ffff/ffff/ffff\x1b\\"),
    (rb"\x1b\]11;\?", b"\x1b]11;rgb:0000/0000/0000\x1b\\"),
    (rb"\x1b\[\?2004\$p", b"\x1b[?2004;2$y"),
    (rb"\x1b\[6n", b"\x1b[1;1R"),
    (rb"\x1b\[0?c", b"\x1b[?62c"),
]
ESCAPE = re.compile(rb"\x1b\[[0-?]*[ -/]*[@-~]|\x1b[()][0-9A-Z]|[\x0e\x0f]")
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def run(argv: Sequence[str], env: Env, output: str = os.devnull) -> float:
    """The seconds that the whole process takes, with no terminal. It must succeed."""
    streams = [
        (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
        (os.POSIX_SPAWN_OPEN, 1, output, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600),
        (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
    ]
    start = time.perf_counter()
    pid = os.posix_spawn(argv[0], list(argv), env, file_actions=streams, setsigdef=[signal.SIGPIPE])
    status = os.waitpid(pid, 0)[1]
    seconds = time.perf_counter() - start
    if status != 0:
        raise RuntimeError(f"{argv} ended with {os.waitstatus_to_exitcode(status)}")
    return seconds


def in_turns(rounds: int, *measures: Callable[[], float]) -> list[float]:
    """The median of each. They take turns, so that a machine's moods hit all alike."""
    samples = [[measure() for measure in measures] for _ in range(rounds + 1)]
    return [statistics.median(column) for column in zip(*samples[1:])]


def peak_mib(status: str) -> float:
    """From the text of /proc/PID/status."""
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


@contextmanager
def ntfy_topic() -> Iterator[str]:
    """The URL of a topic on a real ntfy server on the loopback address."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    argv = ["ntfy", "serve", "--listen-http", address, "--visitor-request-limit-burst", "100000"]
    with subprocess.Popen(argv, stderr=subprocess.PIPE) as server:
        try:
            assert server.stderr
            server.stderr.readline()
            time.sleep(0.5)
            yield f"http://{address}/deploys"
        finally:
            server.kill()


def ntfy_buttons(url: str) -> list[str]:
    """What the first button of each message would post."""
    messages = [json.loads(line) for line in DIRECT.open(f"{url}/json?poll=1")]
    return [message["actions"][0]["body"] for message in messages if "actions" in message]


class Terminal:
    """One program on a pseudo-terminal of its own, with `feed`'s output as its stdin."""

    def __init__(self, argv: Sequence[str], env: Env, feed: Sequence[str] = ()) -> None:
        self.master, self.slave = os.openpty()
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 80, 0, 0))
        streams: list[tuple[object, ...]] = [
            (os.POSIX_SPAWN_OPEN, 1, os.ttyname(self.slave), os.O_RDWR, 0),
            (os.POSIX_SPAWN_DUP2, 1, 2),
            (os.POSIX_SPAWN_DUP2, 1, 0),
        ]
        self.seen = b""
        self.pids: list[int] = []
        self.started = time.perf_counter()
        reader, writer = os.pipe()
        if feed:
            into_pipe = [(os.POSIX_SPAWN_DUP2, writer, 1)]
            self.pids.append(os.posix_spawnp(feed[0], list(feed), env, file_actions=into_pipe, setsid=True))
            streams.append((os.POSIX_SPAWN_DUP2, reader, 0))
        self.pid = os.posix_spawn(argv[0], list(argv), env, file_actions=streams, setsid=True)
        self.pids.append(self.pid)
        os.close(reader)
        os.close(writer)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for pid in self.pids:
            os.killpg(pid, signal.SIGTERM)
        os.close(self.master)
        os.close(self.slave)
        for pid in self.pids:
            os.waitpid(pid, 0)

    def see(self, text: str) -> float:
        """Waits until the text has been drawn; returns the seconds since the start."""
        while text.encode() not in ESCAPE.sub(b"", self.seen):
            if not select.select([self.master], [], [], 120)[0]:
                raise TimeoutError(f"never saw {text!r} in {self.seen[-500:]!r}")
            drawn = os.read(self.master, 1 << 16)
            self.seen = self.seen[-2000:] + drawn
            for query, reply in REPLIES:
                os.write(self.master, reply * len(re.findall(query, drawn)))
        return time.perf_counter() - self.started

    def wait_until_idle(self) -> None:
        """Reads what is drawn until the program has used next to no processor time for a while."""
        used = -1.0
        while self.cpu_seconds() - used > 0.02:
            used, until = self.cpu_seconds(), time.perf_counter() + 0.3
            while (left := until - time.perf_counter()) > 0:
                if select.select([self.master], [], [], left)[0]:
                    os.read(self.master, 1 << 16)

    def press(self, keys: str) -> float:
        """Returns the seconds since the start."""
        self.seen = b""
        pressed = time.perf_counter() - self.started
        os.write(self.master, keys.encode())
        return pressed

    def peak_mib(self) -> float:
        return peak_mib(Path(f"/proc/{self.pid}/status").read_text())

    def cpu_seconds(self) -> float:
        tasks = Path(f"/proc/{self.pid}/task").glob("*/schedstat")
        return sum(int(task.read_text().split()[0]) for task in tasks) / 1e9
