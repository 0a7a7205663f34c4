"""A website on loopback, whose pages a test can change between runs."""

import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from zlib import crc32


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    type: str = "text/html; charset=utf-8"
    headers: dict = field(default_factory=dict)


@dataclass
class Seen:
    path: str
    status: int
    headers: dict
    at: float
    body: bytes = b""


class Origin(ThreadingHTTPServer):
    """A route is HTML, a Reply, or a function from the path to either. "*" catches the rest."""

    def __init__(self, routes):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.routes, self.requests = dict(routes), []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def paths(self):
        return [request.path for request in self.requests]

    def reply(self, path):
        route = self.routes.get(path, self.routes.get("*", Reply("Not found", 404)))
        route = route(path) if callable(route) else route
        return route if isinstance(route, Reply) else Reply(route)

    def handle_error(self, request, client_address):
        """A client that hangs up is part of many tests."""

    def close(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = self.server.reply(self.path)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        status, etag = reply.status, f'"{crc32(body)}"'
        if status == 200 and self.headers.get("If-None-Match") == etag:
            status, body = 304, b""
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.server.requests.append(Seen(self.path, status, headers, time.monotonic(), sent))
        self.send_response(status)
        standard = {"Content-Type": reply.type, "Content-Length": len(body), "ETag": etag}
        for name, value in (standard | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *_):
        """Requests are in `Origin.requests`."""
