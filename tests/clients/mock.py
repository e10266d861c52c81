"""A scripted model on loopback, in the three wire formats that the clients use."""

import itertools
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

# Requests of an interactive client that carry its tools, and yet are not part of the run.
_SIDE_REQUESTS = ("[SUGGESTION MODE", "Generate a concise, single-line task title")


class Call(NamedTuple):
    tool: str
    given: dict | str


def _claude(move, name, tokens):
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
    usage = {"input_tokens": tokens, "output_tokens": 1}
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


def _codex(move, name, tokens):
    if isinstance(move, Call) and isinstance(move.given, dict):
        namespace, _, tool = move.tool.rpartition(".")
        arguments = json.dumps(move.given)
        item = {
            "type": "function_call",
            "call_id": name,
            "namespace": namespace,
            "name": tool,
            "arguments": arguments,
        }
    elif isinstance(move, Call):
        item = {"type": "custom_tool_call", "call_id": name, "name": move.tool, "input": move.given}
    else:
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": move}]}
    yield "response.created", {"response": {"id": name}}
    yield "response.output_item.done", {"item": item}
    yield (
        "response.completed",
        {
            "response": {
                "id": name,
                "usage": {"input_tokens": tokens, "output_tokens": 1, "total_tokens": tokens + 1},
            }
        },
    )


def _gemini(move, tokens):
    part = (
        {"functionCall": {"name": move.tool, "args": move.given}}
        if isinstance(move, Call)
        else {"text": move}
    )
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    return json.dumps(
        {
            "candidates": [candidate],
            "usageMetadata": {"promptTokenCount": tokens, "totalTokenCount": tokens + 1},
        }
    )


class Model(ThreadingHTTPServer):
    """`script` is an iterator of moves. Whatever it does between two of them happens mid-run."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Answerer)
        self.url, self.script, self.heard = f"http://127.0.0.1:{self.server_port}", iter(()), []
        self.tokens, self.numbers, self.lock = 10, itertools.count(), threading.Lock()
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
            text = json.dumps(request, ensure_ascii=False)
            if not any(mark in text for mark in _SIDE_REQUESTS):
                with self.server.lock:
                    self.server.heard.append(text)
                    move = next(self.server.script, "Finished.")
        if route.endswith(("/messages", "/responses")):
            events = (_claude if route.endswith("/messages") else _codex)(
                move, f"n{next(self.server.numbers)}", self.server.tokens
            )
            body = "".join(
                f"event: {kind}\ndata: {json.dumps({'type': kind, **data})}\n\n" for kind, data in events
            )
        else:
            body = (
                f"data: {_gemini(move, self.server.tokens)}\n\n"
                if streams
                else _gemini(move, self.server.tokens)
            )
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if streams else "application/json")
        self.send_header("Content-Length", str(len(body.encode())))
        self.end_headers()
        self.wfile.write(body.encode())
