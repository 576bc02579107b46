"""The page in which a person plays a bundle, or watches the bot's replay of it."""

import base64
import hashlib
from collections.abc import Callable
from html import escape

from harness.messages import Message, say
from harness.project.build import inline_json
from harness.project.toolchain import script
from harness.verdict import Replay

NO_NETWORK = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"
# The page's own policy narrows scripts down to the one that it holds.
CONTENT_SECURITY_POLICY = f"sandbox allow-scripts; {NO_NETWORK}; script-src 'unsafe-inline'"
# No content security policy covers WebRTC.
NO_WEBRTC = "delete window.RTCPeerConnection;delete window.webkitRTCPeerConnection;"
CANVAS = '<canvas id="game-engine"></canvas>'
STYLE = "html,body{height:100%;margin:0;background:#000}"
VIEWER_STYLE = """
body{--nav:84px;color:#fff;font:14px system-ui,sans-serif}
#game-engine,#still{top:0!important;left:0!important;transform:none!important;object-fit:contain;
width:100%!important;height:calc(100% - var(--nav))!important}
#still,p,nav{position:fixed;z-index:1}#still{background:#000}
p{inset:auto 0 var(--nav);margin:0;padding:10px 12px;max-height:30%;overflow:auto;background:#16161dd9}
#failure{background:#7a1420}
nav{inset:auto 0 0;height:var(--nav);box-sizing:border-box;padding:8px 12px;display:flex;flex-wrap:wrap;
gap:6px 8px;align-items:center;background:#16161d;color-scheme:dark}
nav input{width:100%;margin:0}nav select,nav button{font:inherit;height:34px;padding:0 8px;min-width:0}
#run{flex:1;width:0;text-overflow:ellipsis}#readout{margin-left:auto;font-variant-numeric:tabular-nums}
@media (width < 520px){body{--nav:124px}#run{order:1;flex-basis:100%}}
"""


def _viewer_controls(replay: Replay, translate: Callable[[Message], str]) -> str:
    def label(message: Message) -> str:
        return escape(translate(message))

    runs = "".join(f'<option value="{run}">{label(each.title(run))}</option>' for run, each in replay.runs.items())
    speeds = "".join(
        f'<option value="{speed}"{" selected" * (speed == 1)}>{speed}×</option>' for speed in (0.25, 0.5, 1, 2, 4, 8)
    )
    return (
        '<p id="says" hidden></p><p id="failure" role="alert" hidden></p>'
        f'<nav><input id="position" type="range" min="1" aria-label="{label(say("Frame"))}">'
        f'<button id="toggle" data-play="{label(say("Play"))}" data-pause="{label(say("Pause"))}"></button>'
        f'<select id="speed" aria-label="{label(say("Speed"))}">{speeds}</select>'
        f'<select id="run" aria-label="{label(say("Run"))}">{runs}</select><span id="readout"></span></nav>'
    )


def game_page(
    bundle: str,
    *,
    title: str = "",
    replay: Replay | None = None,
    translate: Callable[[Message], str] = str,
    language: str = "",
    save_as: str = "",
) -> str:
    """A whole page that works offline. With a replay it shows that, and `#run=idle&frame=412` jumps into it.

    With `save_as` it keeps the game's save itself, under that name. With no `language`, it takes the browser's.
    """
    style, controls, start = STYLE, "", f"__GameBundle.boot({inline_json({'saveAs': save_as})});"
    if replay:
        style += VIEWER_STYLE
        controls = _viewer_controls(replay, translate)
        start = f"{script('viewer')}viewer.showReplay(__GameBundle,{inline_json(replay.model_dump())});"
    code = f"{NO_WEBRTC}{bundle}\n{start}"
    digest = base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()
    return (
        f'<!doctype html><html lang="{escape(language)}"><head><meta charset="utf-8">'
        f"""<meta http-equiv="Content-Security-Policy" content="{NO_NETWORK}; script-src 'sha256-{digest}'">"""
        '<meta name="viewport" content="width=device-width,initial-scale=1">'
        f"<title>{escape(title)}</title><style>{style}</style></head>"
        f"<body>{CANVAS}{controls}<script>{code}</script></body></html>"
    )
