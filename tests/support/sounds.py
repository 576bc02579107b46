"""Sound files as people's devices save them."""

import io
import math
import wave
from array import array

import av


def tone(hertz=440, seconds=1.0, volume=0.2, rate=22_050):
    """A stereo WAV."""
    period = array("h", (int(volume * 32_767 * math.sin(at // 2 * hertz * math.tau / rate)) for at in range(2 * rate)))
    saved = io.BytesIO()
    with wave.open(saved, "wb") as file:
        file.setparams((2, 2, rate, 0, "NONE", ""))
        file.writeframes((period * math.ceil(seconds))[: 2 * int(rate * seconds)].tobytes())
    return saved.getvalue()


def saved_as(wav, container, codec):
    saved = io.BytesIO()
    with av.open(io.BytesIO(wav)) as source, av.open(saved, "w", format=container) as target:
        target.metadata["artist"] = "A private name"
        stream = target.add_stream(codec, 48_000)
        for frame in [*source.decode(audio=0), None]:
            target.mux(stream.encode(frame))
    return saved.getvalue()
