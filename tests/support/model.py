"""A scripted model behind a real OpenAI-compatible endpoint on loopback.

    with ScriptedModel({"design": "text", "fix": ["first", "every later one"], "review": {"findings": []}}) as model:
        ...

A request is answered by the entry for its prompt's id, else its role, else "*". An entry is a text, a dict (sent as
JSON text), a Stream, a Raw response, a function from the Request to one of these, or a list of them, used in order.
"""

import json
import threading
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from generation.llm import Models, load_gateway

API_KEY = "sk-scripted-0123456789abcdef"


@dataclass
class Request:
    body: dict
    headers: dict
    path: str

    @property
    def role(self):
        return self.headers.get("x-ninegate-role", "")

    @property
    def prompt_id(self):
        return self.headers.get("x-ninegate-prompt", "").partition("@")[0]

    @property
    def model(self):
        return self.body["model"]

    @property
    def text(self):
        return "\n".join(part["text"] for part in self._parts() if "text" in part)

    @property
    def images(self):
        return [part["image_url"]["url"] for part in self._parts() if "image_url" in part]

    def _parts(self):
        for message in self.body["messages"]:
            content = message["content"]
            yield from [{"text": content}] if isinstance(content, str) else content


@dataclass
class Raw:
    """A whole response, exactly as given."""

    body: str | bytes
    status: int = 200
    content_type: str = "application/json"
    headers: dict = field(default_factory=dict)


@dataclass
class Stream:
    """Dicts are sent as `data:` events and bytes as they are. With `hang_up`, the connection then breaks."""

    chunks: Iterable
    hang_up: bool = False


def refusal(status, message, **fields):
    return Raw(json.dumps({"error": {"message": message, **fields}}), status)


def delta(content=None, finish_reason=None, **fields):
    return {"choices": [{"index": 0, "delta": {"content": content, **fields}, "finish_reason": finish_reason}]}


def usage(prompt_tokens, completion_tokens, **fields):
    return {"choices": [], "usage": {"prompt_tokens": prompt_tokens, "completion_tokens": completion_tokens, **fields}}


DONE = b"data: [DONE]\n\n"


class ScriptedModel:
    """`pages` maps a path to what a GET of it returns, such as new-api's price list."""

    def __init__(self, script=None, *, delay_seconds=0, pages=None):
        self.forget()
        self.script |= script or {}
        self.delay_seconds = delay_seconds
        self.pages = pages or {}
        self.closed = threading.Event()
        self._at_once = 0
        self._lock = threading.Lock()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        self.environment = {"OPENAI_BASE_URL": self.url, "OPENAI_API_KEY": API_KEY, "NINEGATE_MODEL": "scripted"}

    def forget(self):
        self.script, self.requests, self.fetched, self.most_at_once, self._uses = {}, [], [], 0, Counter()

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.closed.set()
        self._server.shutdown()
        self._server.server_close()

    def gateway(self, **settings):
        """A gateway to this endpoint that retries without pausing."""
        gateway = load_gateway(**{"base_url": self.url, "api_key": API_KEY, "model": "scripted", **settings})
        gateway.patience = replace(gateway.patience, retry_pauses_seconds=(0,) * 3, rate_limit_pauses_seconds=(0,) * 3)
        return gateway

    def models(self, **options):
        return Models(self.gateway(), **options)

    def asked(self, name):
        """The requests for a prompt id or a role."""
        return [request for request in self.requests if name in (request.prompt_id, request.role)]

    def respond(self, request):
        with self._lock:
            self.requests.append(request)
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
            answer = self._next_answer(request)
        try:
            self.closed.wait(self.delay_seconds)
            answer = answer(request) if callable(answer) else answer
        finally:
            with self._lock:
                self._at_once -= 1
        if isinstance(answer, Raw | Stream):
            return answer
        text = answer if isinstance(answer, str) else json.dumps(answer, ensure_ascii=False)
        pieces = [delta(text[at : at + 400]) for at in range(0, len(text), 400)]
        return Stream([*pieces, delta(finish_reason="stop"), usage(len(request.text) // 3, len(text) // 3 + 1), DONE])

    def _next_answer(self, request):
        name = next((name for name in (request.prompt_id, request.role, "*") if name in self.script), None)
        if name is None:
            return refusal(400, f"Nothing is scripted for the prompt {request.prompt_id} or the role {request.role}")
        answers = self.script[name]
        if not isinstance(answers, list):
            return answers
        self._uses[name] += 1
        return answers[min(self._uses[name], len(answers)) - 1]


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # Clients hang up when they are cancelled or killed.
            super().handle()

    def do_GET(self):
        self.server.model.fetched.append((self.path, dict(self.headers)))
        page = self.server.model.pages.get(self.path, Raw("{}", 404))
        self.send_raw(page if isinstance(page, Raw) else Raw(json.dumps(page)))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        response = self.server.model.respond(Request(body, headers, self.path))
        if isinstance(response, Raw):
            self.send_raw(response)
        else:
            self.send_stream(response)

    def send_raw(self, raw):
        body = raw.body.encode() if isinstance(raw.body, str) else raw.body
        self.send_head(raw.status, {"Content-Type": raw.content_type, "Content-Length": len(body), **raw.headers})
        self.wfile.write(body)

    def send_stream(self, stream):
        self.send_head(200, {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"})
        for chunk in stream.chunks:
            data = chunk if isinstance(chunk, bytes) else f"data: {json.dumps(chunk, ensure_ascii=False)}\n\n".encode()
            self.wfile.write(b"%x\r\n%b\r\n" % (len(data), data))
        if not stream.hang_up:
            self.wfile.write(b"0\r\n\r\n")

    def send_head(self, status, headers):
        self.send_response(status)
        for name, value in {**headers, "Connection": "close"}.items():
            self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *arguments):
        pass
