import io
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from PIL import Image

from harness.judge.pipeline import Judge
from harness.messages import HarnessError
from tests.support.toy import toy


@pytest.fixture
def cdn():
    picture, asked = io.BytesIO(), []
    Image.new("RGB", (7, 7), "red").save(picture, "JPEG")

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response({"/art/cat.jpg": 200, "/art/moved.jpg": 302, "/art/down.jpg": 503}[self.path])
            self.send_header("Location", "/art/cat.jpg")
            self.end_headers()
            self.wfile.write(picture.getvalue())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def game_with(origin, name):
    return toy(base_url=f"{origin}/art/", images=f"{{ cat: '{name}' }}", update="s.wide = ctx.getImage('cat').width;")


def test_images_come_once_from_an_allowed_origin_and_redirects_are_not_followed(cdn):
    origin, asked = cdn
    with Judge(asset_origins=[origin]) as judge:
        assert judge.judge(game_with(origin, "cat.jpg")).verdict.bot.view["wide"] == 7
        assert judge.judge(game_with(origin, "moved.jpg")).verdict.failed_gates == ["A"]
        with pytest.raises(HarnessError, match="could not be fetched"):
            judge.judge(game_with(origin, "down.jpg"))
    assert asked == ["/art/cat.jpg", "/art/moved.jpg", "/art/down.jpg"]


def test_another_origin_is_never_asked(judge, cdn):
    origin, asked = cdn
    assert judge.judge(game_with(origin, "cat.jpg")).verdict.failed_gates == ["A"]
    assert asked == []
