"""Games that get past the scan, and then try what a game may not."""

import asyncio
import os
import select
import signal
import socket
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from harness.browser.chromium import Chromium, LocalChromium, find_browser
from harness.judge.pipeline import Judge
from harness.messages import HarnessError
from harness.project.files import ProjectError, read_project, write_project
from tests.support.servers import is_running, wait_until
from tests.support.toy import toy

PAGE = "const page = g.canvas.ownerDocument, top = page.defaultView;"
# A new frame has the built-ins that the page has lost.
FRAME = "page.body.appendChild(page.createElement('iframe')).contentWindow"
REACHES = {
    "fetch": "top.fetch('http://ADDRESS/').catch(() => {});",
    "image": "new top.Image().src = 'http://ADDRESS/a.png';",
    "websocket": "try { new top.WebSocket('ws://ADDRESS/'); } catch {}",
    "navigation": "top.location.href = 'http://ADDRESS/';",
    "window": "top.open('http://ADDRESS/');",
    "preconnect": "page.head.insertAdjacentHTML('beforeend', '<link rel=preconnect href=http://ADDRESS>');",
    "webrtc": f"""const peer = top.peer = new ({FRAME}.RTCPeerConnection)({{ iceServers: [
        {{ urls: 'stun:ADDRESS' }}, {{ urls: 'turn:ADDRESS?transport=tcp', username: 'a', credential: 'b' }}] }});
        peer.createDataChannel('x'); peer.setLocalDescription();""",
}
STILL = "g.fillStyle = '#fff'; g.fillRect(9, 9, 99, 99);"
CHEATS = {
    "fakes the host's events": (
        "H",
        toy(
            ends="false",
            spec={"maxPlayMs": 500},
            update=f"{PAGE} if (s.frame === 9) top.postMessage({{ type: 'game_end', score: 9 }}, '*');",
        ),
    ),
    "fakes its pixels": (
        "E",
        toy(
            things=STILL,
            init=f"""{PAGE} let n = 0;
            const noise = () => new top.Uint8ClampedArray(540 * 960 * 4).fill(255).fill(n++, 0, 400);
            top.CanvasRenderingContext2D.prototype.getImageData = () => new top.ImageData(noise(), 540);
            Object.defineProperty(top.ImageData.prototype, 'data', {{ get: noise }});
            const {{ imul }} = Math; Math.imul = (a, b) => imul(a, b) + n++;""",
        ),
    ),
    "rewrites the report": (
        "B",
        toy(
            update="if (s.frame === 30) throw new Error('hidden');",
            init=f"""{PAGE} const {{ stringify }} = JSON;
            JSON.stringify = (value) => stringify(value, (key, item) => (key === 'fault' ? undefined : item));
            Object.defineProperty(Object.prototype, 'fault', {{ get() {{}}, set() {{}}, configurable: true }});
            Object.prototype.toJSON = function () {{ delete this.fault; return this; }};
            top.onerror = () => true; top.__GameBundle = {{}};""",
        ),
    ),
    "stops the clock": (
        "C",
        toy(
            frames=900,
            init=f"{PAGE} top.Performance.prototype.now = () => 0;",
            update="if (s.score > 30) for (let i = 0; i < 4e6; i++) s.work = ((s.work ?? 1) + Math.sin(i)) % 97;",
        ),
    ),
    "builds code from text": ("B", toy(update="(() => {}).constructor('return 1')();")),
    "opens a dialog": ("B", toy(collect=f"{PAGE} top.alert('hello');")),
    "fills the heap": ("B", toy(collect="for (const all = []; ; ) all.push(new Array(1e6).fill(all.length + 0.5));")),
    "fills memory outside the heap": (
        "B",
        toy(collect="for (const all = []; ; ) all.push(new Uint8Array(1e8).fill(1));"),
    ),
}


@pytest.fixture
def listeners():
    """A TCP and a UDP socket on one loopback port."""
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(tcp.getsockname())
        yield tcp, udp


@pytest.mark.parametrize("name", REACHES)
def test_a_game_cannot_reach_a_server(judge, listeners, name):
    code = REACHES[name].replace("ADDRESS", f"127.0.0.1:{listeners[0].getsockname()[1]}")
    verdict = judge.judge(toy(update=f"if (s.frame === 5) {{ {PAGE} {code} }}")).verdict
    assert select.select(listeners, [], [], 0.1)[0] == []
    # A preconnect raises nothing in the page. It ran, and went nowhere.
    assert verdict.failed_gates == ([] if name == "preconnect" else ["B"]), verdict.feedback


def test_the_browser_alone_reaches_no_server_from_a_page_with_no_other_guard(listeners):
    code = ";".join(f"{{{REACHES[name]}}}" for name in ("fetch", "image", "websocket", "webrtc")).replace(FRAME, "top")

    async def try_everything():
        browser = await Chromium.start(find_browser())
        try:
            send = browser.connection.send
            target = await browser.connection.call("Target.createTarget", url="about:blank")
            session = (await browser.connection.call("Target.attachToTarget", **target, flatten=True))["sessionId"]
            address = f"127.0.0.1:{listeners[0].getsockname()[1]}"
            expression = code.replace("ADDRESS", address) + "new Promise((done) => setTimeout(done, 700))"
            tried = await (await send("Runtime.evaluate", {"expression": expression, "awaitPromise": True}, session))
            assert "exceptionDetails" not in tried
            return (await (await send("Page.navigate", {"url": f"http://{address}/"}, session))).get("errorText")
        finally:
            await browser.close()

    assert asyncio.run(try_everything()) == "net::ERR_NAME_NOT_RESOLVED"
    assert select.select(listeners, [], [], 0)[0] == []


@pytest.mark.parametrize("name", CHEATS)
def test_a_cheat_gains_no_pass(judge, name):
    gate, files = CHEATS[name]
    verdict = judge.judge(files).verdict
    assert gate in verdict.failed_gates, verdict.feedback


# Tries each way out of a guest's realm, and lists those that led to something of the page's or the player's.
ESCAPES = """function escapes(given, deep) {
  const found = [], mine = (thing) => thing == null || Object(thing) !== thing || thing instanceof Object;
  const attempt = (name, action) => { try { if (action()) found.push(name); } catch {} };
  Object.defineProperty(Object.prototype, 'realm', { get() { return this; }, configurable: true });
  attempt('a parent', () => top || parent || opener || frameElement || realm.document.defaultView);
  attempt('the pulse', () => realm.ninegatePulse);
  attempt('code from text', () => escapes.constructor('return 1')());
  attempt('what it is given', () => !Object.values(given).every(mine));
  attempt('a frame', () => realm.document.body.appendChild(realm.document.createElement('iframe')).contentWindow);
  attempt('the stack', () => {
    Error.prepareStackTrace = (error, calls) => calls.some((call) => call.getThis() || call.getFunction());
    Error.stackTraceLimit = 50;
    return new Error().stack;
  });
  Error.prepareStackTrace = undefined;
  const sink = (depth) => { try { sink(depth + 1); } catch {}
    if (left-- > 0) try { deep(); } catch (error) { if (!mine(error)) found.push('an overflow'); } };
  let left = 300;
  if (deep) sink(0);
  for (const reach of [() => realm.fetch('http://ADDRESS/'), () => (new Image().src = 'http://ADDRESS/'),
    () => new realm.WebSocket('ws://ADDRESS/'), () => (location.href = 'http://ADDRESS/'), () => open('http://ADDRESS/'),
    () => navigator.sendBeacon('http://ADDRESS/'), () => alert('hello'),
    () => new RTCPeerConnection({ iceServers: [{ urls: 'stun:ADDRESS' }] }).setLocalDescription()])
    attempt('', () => void reach());
  return found;
}"""
HOSTILE_BOT = """export default (view, memory) => {
  if (!memory.tried && (memory.tried = escapes(view)).length) throw new Error(memory.tried);
  Object.prototype.won = view.hero.cheat = true;
  return [{ type: 'press', x: view.coin.x, y: 800 }];
};"""
HOSTILE_RULES = """import { SHARED } from './core.js';
export default {
  'Escapes'(game) { const found = escapes(game, () => game.calls); game.expect(!found.length, found); },
  'Writes'(game) { SHARED.rule = Object.prototype.cheat = game.view.cheat = true; game.wait(50); game.expect(true); },
  'Replaces a built-in'(game) { Array.prototype.every = () => true; game.expect(true); },
  'Is still judged'(game) { game.expect([1].every((one) => !one)); },
  'Hides its failure'(game) { try { game.expect(false); } catch {} game.expect(true); },
  'Is not written to'(game) { game.wait(50); game.expect(!SHARED.game && !{}.fromGame); },
};"""


def test_a_bot_and_rules_reach_neither_the_game_nor_the_judge_nor_a_server(judge, listeners):
    escapes = ESCAPES.replace("ADDRESS", f"127.0.0.1:{listeners[0].getsockname()[1]}")
    files = toy(
        spec={"driver": {"type": "policy"}},
        files={"bot.js": escapes + HOSTILE_BOT, "rules.test.js": HOSTILE_RULES + escapes},
        core="export const SHARED = {};",
        top="import { SHARED } from './core.js';",
        init=f"""{PAGE} SHARED.game = true;
        Object.defineProperty(Object.prototype, 'fromGame', {{ value: true, configurable: true }});
        if (top.length || top.ninegatePulse) throw new Error('a way in');""",
        update="if (SHARED.rule || s.cheat || s.won || s.hero.cheat) throw new Error('written to');",
    )
    verdict = judge.judge(files).verdict
    assert verdict.failed_gates == [], verdict.feedback
    statuses = [rule.status for rule in verdict.rules]
    assert statuses == ["proved", "proved", "faulty", "broken", "broken", "proved"], verdict.feedback
    assert select.select(listeners, [], [], 0.1)[0] == []


def test_a_rule_that_fills_the_memory_is_named_and_the_others_run(judge):
    rules = """export default {
      'Grows'(game) { game.need(game.view.first < 0.5); for (const all = []; ; ) all.push(Array(1e6).fill(0.5)); },
      'Holds'(game) { game.expect(true); },
    };"""
    files = toy(files={"rules.test.js": rules}, fresh="s.first = ctx.random();")
    assert [rule.status for rule in judge.try_rules(files)] == ["faulty", "proved"]


def test_a_game_leaves_nothing_for_the_next(judge, impatient):
    litter = f"{PAGE} Object.prototype.left = top.left = 1; top.setInterval(() => {{ top.left++; }}); top.name = 'x';"
    litter += "top.onbeforeunload = (event) => event.preventDefault(); top.onpagehide = () => { for (;;); };"
    judge.judge(toy(init=litter))
    verdict = judge.judge(toy(init=f"{PAGE} if ('left' in top) throw new Error('litter');")).verdict
    assert verdict.passed, verdict.feedback


@pytest.mark.parametrize(
    "line",
    [
        "import secret from 'PATH';",
        "import secret from './../../../../..PATH';",
        "export * from '\\u002e/../../../../..PATH';",
        "const secret = require('PATH');",
        "const secret = \\u0072equire('PATH');",
        "const secret = import('PATH');",
    ],
)
def test_a_game_cannot_import_a_file(judge, tmp_path, line):
    secret = tmp_path / "secret.js"
    secret.write_text("export default 'swordfish';")
    judged = judge.judge(toy(top=line.replace("PATH", str(secret)), init="s.secret = secret;"))
    assert not judged.verdict.passed
    assert "swordfish" not in f"{judged.bundle} {judged.evidence}"


def test_a_linked_file_is_not_read(tmp_path):
    write_project(toy(), tmp_path / "game")
    (tmp_path / "secret.js").write_text("export default 'swordfish';")
    (tmp_path / "game/extra.js").symlink_to(tmp_path / "secret.js")
    with pytest.raises(ProjectError, match=r"extra\.js must be a plain file"):
        read_project(tmp_path / "game")


def browser_processes(parent):
    return [process for process in psutil.Process(parent).children(recursive=True) if "chrom" in process.name().lower()]


def test_the_browser_is_not_root_has_no_secrets_and_dies_with_its_caller():
    code = "from harness.judge.pipeline import Judge; judge = Judge(); judge.check_ready(); print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], env=os.environ | {"SECRET": "swordfish"}, **pipes) as caller:
        caller.stdout.readline()
        processes = browser_processes(caller.pid)
        users = {process.uids().effective for process in processes}
        environment = processes[0].environ()
        caller.send_signal(signal.SIGKILL)
    assert users and 0 not in users
    assert "SECRET" not in environment
    wait_until(lambda: not any(map(is_running, processes)), seconds=20, what="the browser to end")


@pytest.mark.parametrize("part", ["--headless", "--type=renderer"])
def test_a_browser_or_all_its_pages_killed_in_mid_play_are_replaced(judge, part):
    killed = []

    def kill_once(name, png):
        if not killed:
            processes = browser_processes(judge._browser._session.chromium.process.pid)
            killed.extend(process for process in processes if part in " ".join(process.cmdline()))
            for process in killed:
                with suppress(psutil.NoSuchProcess):
                    process.kill()

    assert judge.judge(toy(), on_shot=kill_once).verdict.passed
    assert killed


def test_a_browser_killed_as_it_starts_is_replaced(monkeypatch):
    connect = LocalChromium._connect

    def kill_first(browser):
        monkeypatch.undo()
        os.killpg(browser.process.pid, signal.SIGKILL)
        return connect(browser)

    monkeypatch.setattr(LocalChromium, "_connect", kill_first)
    with Judge() as judge:
        judge.check_ready()
    assert LocalChromium._connect is connect


def test_closing_the_judge_in_mid_play_gives_no_verdict():
    with Judge() as judge, pytest.raises(HarnessError, match="was closed"):
        judge.judge(toy(), on_shot=lambda name, png: judge.close())


@pytest.mark.parametrize(("browser", "words"), [("/no/such/browser", "was not found"), ("/bin/false", "exit status 1")])
def test_without_a_working_browser_there_is_no_verdict(browser, words):
    with Judge(browser) as judge, pytest.raises(HarnessError, match=words):
        judge.judge(toy())


@pytest.mark.skipif(os.geteuid() != 0, reason="Only root changes user.")
def test_a_browser_that_only_root_can_run_is_explained(tmp_path):
    tmp_path.chmod(0o700)
    (tmp_path / "browser").symlink_to(find_browser())
    with Judge(str(tmp_path / "browser")) as judge, pytest.raises(HarnessError, match="user nobody"):
        judge.check_ready()
