"""A scripted model on loopback, in the wire formats of the three clients."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Call(NamedTuple):
    tool: str
    given: dict | str


def _claude(move, name):
    calls = isinstance(move, Call)
    opening = (
        {"type": "tool_use", "id": f"toolu_{name}", "name": move.tool, "input": {}}
        if calls
        else {"type": "text", "text": ""}
    )
    delta = (
        {"type": "input_json_delta", "partial_json": json.dumps(move.given)}
        if calls
        else {"type": "text_delta", "text": move}
    )
    usage = {"input_tokens": 10, "output_tokens": 1}
    yield (
        "message_start",
        {
            "message": {
                "id": name,
                "type": "message",
                "role": "assistant",
                "model": "m",
                "content": [],
                "usage": usage,
            }
        },
    )
    yield "content_block_start", {"index": 0, "content_block": opening}
    yield "content_block_delta", {"index": 0, "delta": delta}
    yield "content_block_stop", {"index": 0}
    yield "message_delta", {"delta": {"stop_reason": "tool_use" if calls else "end_turn"}, "usage": usage}
    yield "message_stop", {}


def _codex(move, name):
    if isinstance(move, Call):
        item = {"type": "custom_tool_call", "call_id": name, "name": move.tool, "input": move.given}
    else:
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": move}]}
    yield "response.created", {"response": {"id": name}}
    yield "response.output_item.done", {"item": item}
    yield (
        "response.completed",
        {"response": {"id": name, "usage": {"input_tokens": 10, "output_tokens": 1, "total_tokens": 11}}},
    )


def _gemini(move):
    part = (
        {"functionCall": {"name": move.tool, "args": move.given}}
        if isinstance(move, Call)
        else {"text": move}
    )
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    return json.dumps(
        {"candidates": [candidate], "usageMetadata": {"promptTokenCount": 10, "totalTokenCount": 11}}
    )


class Model(ThreadingHTTPServer):
    """`script` is an iterator of moves. Whatever it does between two of them happens mid-run."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Answerer)
        self.url, self.script, self.heard = f"http://127.0.0.1:{self.server_port}", iter(()), []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, *_):
        """Clients drop idle connections as they exit."""


class _Answerer(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        route, move = self.path.partition("?")[0], "Fine."
        streams = route.endswith(("/messages", "/responses", ":streamGenerateContent"))
        if streams and (request.get("tools") or any(item.get("tools") for item in request.get("input", ()))):
            self.server.heard.append(json.dumps(request, ensure_ascii=False))
            move = next(self.server.script, "Finished.")
        if route.endswith(("/messages", "/responses")):
            events = (_claude if route.endswith("/messages") else _codex)(move, f"n{len(self.server.heard)}")
            body = "".join(
                f"event: {kind}\ndata: {json.dumps({'type': kind, **data})}\n\n" for kind, data in events
            )
        else:
            body = f"data: {_gemini(move)}\n\n" if streams else _gemini(move)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if streams else "application/json")
        self.send_header("Content-Length", str(len(body.encode())))
        self.end_headers()
        self.wfile.write(body.encode())
