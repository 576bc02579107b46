"""Opens a sound from outside, in a confined process, and gives it back as a small MP3 of even loudness."""

import io
from array import array
from contextlib import suppress

from harness.untrusted.confined import Unreadable, run_confined

SAMPLES_A_SECOND = 32_000
BITS_A_SECOND = 48_000
PEAK = 0.8  # MP3 overshoots what it is given.
SILENT_BELOW = 100  # Of 32,768.
# Other formats, such as playlists, could name further files to open.
FORMATS = "mp3,wav,ogg,flac,mov,aac,matroska,aiff,caf,amr,asf"
TOO_LONG, SILENT = b"too long", b"silent"


class TooLong(Exception):
    """The sound lasts longer than it may."""


class Silent(Exception):
    """Nothing in the sound can be heard."""


def small_sound(content: bytes, max_seconds: int) -> bytes:
    """Raises TooLong, Silent, Unreadable or TooDemanding."""
    return _checked(run_confined(_convert, content, str(max_seconds), "encode"))


def check_sound(content: bytes, max_seconds: int) -> None:
    """Raises what `small_sound` would, in less time."""
    _checked(run_confined(_convert, content, str(max_seconds), ""))


def _checked(answer: bytes) -> bytes:
    if answer in (TOO_LONG, SILENT):
        raise TooLong if answer == TOO_LONG else Silent
    return answer


def _decode(content: bytes, most_samples: int) -> "array[int]":
    """In mono. It stops soon after `most_samples`."""
    import av

    samples = array("h")
    options = {"format_whitelist": FORMATS, "protocol_whitelist": "none"}
    try:
        with av.open(io.BytesIO(content), "r", container_options=options, metadata_errors="ignore") as source:
            resampler = av.AudioResampler("s16", "mono", SAMPLES_A_SECOND)
            for packet in source.demux(audio=0):
                # Many an MP3 has a stray tag between its frames, which every player skips.
                with suppress(av.InvalidDataError):
                    for part in (part for frame in packet.decode() for part in resampler.resample(frame)):
                        samples.frombytes(bytes(part.planes[0])[: 2 * part.samples])
                if len(samples) > most_samples:
                    break
    except MemoryError:
        raise
    except (av.FFmpegError, IndexError, ValueError):
        raise Unreadable from None
    if not samples:
        raise Unreadable
    return samples


def _convert(content: bytes, max_seconds: str, encode: str) -> bytes:
    most = round((int(max_seconds) + 0.2) * SAMPLES_A_SECOND)  # Encoders pad the ends.
    samples = _decode(content, most)
    if len(samples) > most:
        return TOO_LONG
    peak = max(max(samples), -min(samples))
    if peak < SILENT_BELOW:
        return SILENT
    # A recording starts with a wait, which would make an effect late.
    start = next(at for at, sample in enumerate(samples) if abs(sample) > peak / 50)
    return _encode(samples[start:], PEAK * 32_768 / peak) if encode else b""


def _encode(samples: "array[int]", gain: float) -> bytes:
    import av

    encoded = io.BytesIO()
    with av.open(encoded, "w", format="mp3") as target:
        stream = target.add_stream("mp3", SAMPLES_A_SECOND, layout="mono", bit_rate=BITS_A_SECOND)
        assert isinstance(stream, av.AudioStream)
        graph = av.filter.Graph()
        source = graph.add_abuffer(sample_rate=SAMPLES_A_SECOND, format="s16", layout="mono")
        graph.link_nodes(source, graph.add("volume", str(gain)), graph.add("abuffersink")).configure()
        for at in range(0, len(samples), SAMPLES_A_SECOND):
            second = samples[at : at + SAMPLES_A_SECOND]
            frame = av.AudioFrame("s16", "mono", len(second))
            frame.planes[0].update(second.tobytes())
            frame.sample_rate, frame.pts = SAMPLES_A_SECOND, at
            graph.push(frame)
            louder = graph.pull()
            assert isinstance(louder, av.AudioFrame)
            target.mux(stream.encode(louder))
        target.mux(stream.encode(None))
    return encoded.getvalue()
