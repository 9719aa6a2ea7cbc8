"""As much of GitHub's API as a waiting job needs, on the loopback address."""

from __future__ import annotations

import hashlib
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

WRITTEN = "2026-01-01T00:00:00Z"


class GitHub(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.pull_request = f"http://127.0.0.1:{self.server_port}/acme/infra/pull/12"
        self.comments: list[object] = []
        self.reactions: list[object] = []
        # When each request came that counts against the rate limit.
        self.counted: list[float] = []
        self.has_looked = threading.Event()
        threading.Thread(target=self.serve_forever, daemon=True).start()


class Handler(BaseHTTPRequestHandler):
    server: GitHub

    def log_message(self, format: str, *args: object) -> None:
        pass

    def reply(self, content: object) -> None:
        body = json.dumps(content).encode()
        etag = f'"{hashlib.sha256(body).hexdigest()}"'
        if self.headers["If-None-Match"] == etag:
            self.send_response(304)
            body = b""
        else:
            self.server.counted.append(time.perf_counter())
            self.send_response(200)
        self.send_header("ETag", etag)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self) -> None:
        name = self.path.split("?")[0].rsplit("/", 1)[1]
        contents: dict[str, object] = {
            "12": {"number": 12, "state": "open", "pull_request": {}, "head": {"sha": "1" * 40}},
            "comments": self.server.comments,
            "reactions": self.server.reactions,
            "permission": {"permission": "write"},
        }
        self.reply(contents[name] if name in contents else self.server.comments[0])
        if name == "reactions":
            self.server.has_looked.set()

    def do_POST(self) -> None:
        text = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["body"]
        comment = {"id": 1, "user": {"login": "bot"}, "body": text, "created_at": WRITTEN, "updated_at": WRITTEN}
        self.server.comments = [comment]
        self.reply(comment)

    do_PATCH = do_POST
