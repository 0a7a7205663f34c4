"""A language model on loopback that speaks Anthropic's and OpenAI's wire formats."""

import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PROVIDERS = ["anthropic", "openai"]


@dataclass
class Call:
    instructions: str
    text: str
    body: dict
    headers: dict


class ModelServer(ThreadingHTTPServer):
    """`reply` is text, a dict to send as JSON text, an HTTP status to fail with, or a function
    from the Call to one of these. Use it in a `with` block."""

    def __init__(self, reply="{}"):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.reply, self.calls, self.cut_short = reply, [], False
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def settings(self, provider="openai"):
        """Keyword arguments for Settings or Installation."""
        path = "" if provider == "anthropic" else "/v1"
        return {"llm": f"{provider}:small", "llm_url": f"http://127.0.0.1:{self.server_port}{path}"}

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        wrap = {"/v1/messages": _message, "/v1/chat/completions": _completion}.get(self.path)
        if not wrap:
            return self.send(404, {"error": {"message": "No such route"}})
        texts = [message["content"] for message in body["messages"]]
        headers = {name.lower(): value for name, value in self.headers.items()}
        call = Call(body.get("system") or texts[0], texts[-1], body, headers)
        self.server.calls.append(call)
        reply = self.server.reply(call) if callable(self.server.reply) else self.server.reply
        if isinstance(reply, int):
            return self.send(reply, {"type": "error", "error": {"message": f"Refused: {headers}"}})
        text = reply if isinstance(reply, str) else json.dumps(reply)
        return self.send(200, wrap(body["model"], text, self.server.cut_short))

    def send(self, status, data):
        content = json.dumps(data).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        """Requests are in `ModelServer.calls`."""


def _message(model, text, cut_short):
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": [{"type": "text", "text": text}],
        "stop_reason": "max_tokens" if cut_short else "end_turn",
        "usage": {"input_tokens": 1, "output_tokens": 1},
    }


def _completion(model, text, cut_short):
    choice = {
        "index": 0,
        "message": {"role": "assistant", "content": text},
        "finish_reason": "length" if cut_short else "stop",
    }
    return {
        "id": "1",
        "object": "chat.completion",
        "created": 0,
        "model": model,
        "choices": [choice],
    }
