"""An uploaded sound, from the file to the proof of the change."""

import io
from array import array

import av
import pytest

from generation.review.contents import game_contents, has_own_sounds, read_data_url
from harness.verdict import Replay
from modify.change import Change, ChangeError, Edit
from modify.plans.checks import check_change
from modify.proving.effects import measure_effects
from modify.proving.proof import prove_sources
from modify.sounds import sound_url
from modify.values.edits import apply_edits
from modify.values.keeping import put_back
from modify.values.sounds import TUNE, sounds_played
from tests.support.sounds import saved_as, tone
from tests.support.toy import toy

COIN = "SOUND_FILES.coin"
GAME = toy(core="export const MUSIC = 'calm'; // Music [calm|tense|none]")


@pytest.mark.parametrize(("container", "codec"), [("ipod", "aac"), ("mp3", "mp3"), ("ogg", "libopus")])
def test_a_recording_becomes_a_small_mp3_of_even_loudness_and_loses_its_tags(container, codec):
    kind, content = read_data_url(sound_url("memo", saved_as(tone(volume=0.05), container, codec), COIN))
    assert kind == "audio/mpeg" and len(content) < 8000 and b"private" not in content
    with av.open(io.BytesIO(content)) as sound:
        samples = [s for frame in sound.decode(audio=0) for s in array("f", bytes(frame.planes[0]))[: frame.samples]]
    assert 0.5 < max(samples) < 1 and len(samples) == pytest.approx(32_000, rel=0.06)


def test_an_mp3_with_stray_bytes_between_its_frames_is_taken_whole():
    one = saved_as(tone(), "mp3", "mp3")
    assert len(sound_url("memo", one + one + b"x" * 700, COIN)) > 1.8 * len(sound_url("memo", one, COIN))


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (tone(seconds=11), "memo lasts over 10 seconds"),
        (tone(volume=0), "memo is silent"),
        (b"", "memo is not a whole MP3"),
        (b"ffconcat version 1.0\nfile other.wav\n", "memo is not a whole MP3"),
        (bytes(13 * 2**20), "the limit is 12 MB"),
    ],
    ids=["long", "silent", "empty", "playlist", "large"],
)
def test_a_file_that_will_not_do_is_refused_by_name(content, says):
    with pytest.raises(ChangeError, match=says):
        sound_url("memo", content, COIN)


def test_sounds_and_the_mood_are_changed_proved_kept_and_removed(judge):
    address = sound_url("memo", tone(), COIN)
    assert sounds_played(GAME) == [TUNE, COIN]
    judged = judge.judge(GAME)
    replay = Replay.model_validate_json(judged.evidence["replay.json"])
    for edits in (
        [Edit(id="MUSIC", value="tense")],
        [Edit(kind="asset", id=COIN, value=address), Edit(kind="asset", id=TUNE, value=address)],
    ):
        change = Change(category=edits[0].kind, edits=edits)
        check_change(GAME, change, ())
        after = apply_edits(GAME, edits)
        assert prove_sources(GAME, after, change, None).objection is None
        effects = measure_effects(judge, GAME, edits, judge.build(after), replay)
        assert [effect.seen_in for effect in effects] == ["engine"] * len(edits)
    assert has_own_sounds(after) and game_contents(after, judge.build(after))[1] == []
    assert put_back(after, GAME, ())[0]["assets.js"].count(address) == 2
    assert not has_own_sounds(apply_edits(after, [Edit(kind="asset", id=id, value="") for id in (COIN, TUNE)]))
    for id, value, says in [
        ("SOUND_FILES.splash", address, "Nothing in the game reads"),
        ("SOUND_FILES.x: 1, y", address, "assets.js has no"),
        (COIN, "https://example.com/a.mp3", "needs a data:audio/ URL"),
        (COIN, "data:audio/mpeg;base64,AAAA", "not a whole MP3"),
    ]:
        with pytest.raises(ChangeError, match=says):
            check_change(GAME, Change(category="asset", edits=[Edit(kind="asset", id=id, value=value)]), ())
