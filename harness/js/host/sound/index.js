// A game's effects and music. Nothing here changes the game's state.
import * as engine from 'littlejsengine';
import { SOUNDS } from './sounds.js';
import { TUNES, songOf } from './tunes.js';

// By ZzFX parameter: volume, attack, sustain, release, delay, sustain volume and decay. They bound loudness and length.
const SOUND_LIMITS = { 0: 2, 3: 1, 4: 2, 5: 2, 16: 1, 17: 1, 18: 1 };
const OWN_TUNE = 'music'; // The key of SOUND_FILES that plays in place of MUSIC.
const MUSIC_VOLUME = 0.55;
const FADE_SECONDS = 0.25;

function synthesise(given) {
  const safe = (value, at) => (Number.isFinite(value) ? (at in SOUND_LIMITS ? engine.clamp(value, 0, SOUND_LIMITS[at]) : value) : undefined);
  return engine.zzfxG(...Array.from(given.slice(0, 21), safe));
}

/** Keeps sounds that fall together from clipping. The gain takes back what a compressor adds of itself. */
function limitLoudness() {
  const compressor = new DynamicsCompressorNode(engine.audioContext, { threshold: -8, knee: 0, ratio: 20, attack: 0 });
  engine.setAudioMasterEffect(compressor, compressor.connect(new GainNode(engine.audioContext, { gain: 0.65 })));
}

async function decode(address) {
  const bytes = Uint8Array.from(atob(address.split(',')[1]), (byte) => byte.charCodeAt(0));
  const sampleBuffer = await engine.audioContext.decodeAudioData(bytes.buffer);
  return Object.assign(new engine.Sound(), { sampleBuffer, sampleRate: sampleBuffer.sampleRate, sampleLength: sampleBuffer.length });
}

/** `heard` is told of each sound. Until `open`, which is for a person, no tune is made or played and no file decoded. */
export function createSound({ MUSIC }, { SOUND_FILES }, heard) {
  const files = new Map(Object.entries(SOUND_FILES ?? {}).filter(([, address]) => address));
  const known = (name) => (files.has(name) || TUNES.has(name) ? name : null), usual = known(OWN_TUNE) ?? known(MUSIC);
  const decoded = new Map(), tunes = new Map();
  let chosen = usual, playing = null, wasInPlay = false, isOpen = false, paused = false, instance;

  function tuneOf(name) {
    if (TUNES.has(name) && !tunes.has(name)) tunes.set(name, new engine.ZzFXMusic(songOf(TUNES.get(name))));
    return decoded.get(name) ?? tunes.get(name);
  }

  function switchTo(name) {
    playing = name;
    heard?.(`music ${name}`, files.get(name));
    instance?.stop(FADE_SECONDS);
    instance = isOpen ? tuneOf(name)?.playMusic(MUSIC_VOLUME, true, paused) : undefined;
  }

  return {
    music: () => playing,
    choose: (name) => void (chosen = name === undefined ? usual : known(name)),

    async open() {
      if (!engine.soundEnable) return;
      limitLoudness();
      // A file that this browser cannot decode leaves the built-in sound of its name.
      await Promise.all([...files].map(([name, address]) => decode(address).then((sound) => decoded.set(name, sound), () => {})));
      setTimeout(() => tuneOf(usual)); // Behind the start screen, where the wait is not felt.
      isOpen = true;
    },

    play(sound, pitch) {
      const given = Array.isArray(sound) ? sound : SOUNDS.get(sound), rate = Number.isFinite(pitch) ? engine.clamp(pitch, 0.25, 4) : 1;
      heard?.(`pitch ${rate}`, files.get(sound));
      if (decoded.has(sound)) decoded.get(sound).play(undefined, 1, rate);
      else if (given && engine.soundEnable) engine.playSamples([synthesise(given)], 1, rate);
    },

    /** Called after each frame. Music plays in a round, and each round begins with the usual tune. */
    follow(inPlay) {
      if (wasInPlay && !inPlay) chosen = usual;
      wasInPlay = inPlay;
      if (playing !== (inPlay ? chosen : null)) switchTo(inPlay ? chosen : null);
    },

    stop() {
      this.follow(false);
      chosen = usual;
    },

    setPaused(wanted) {
      paused = wanted;
      if (paused) instance?.pause();
      else instance?.resume();
    },
  };
}
