// The tunes, each written as a short score and turned into a song for ZzFXM.
//
// A character is an eighth note, and a dot holds the one before. 1 to 7 are the steps of the scale, and a to g those of
// the octave above. `chords` has a step for each bar; `bass` and `backing` are one bar, counted from the chord's root.
const MAJOR = [0, 2, 4, 5, 7, 9, 11];
const MINOR = [0, 2, 3, 5, 7, 8, 10];
const STEPS = '1234567abcdefg';

// A voice is a ZzFX wave shape, then volume, attack and release, and the share of the volume left after a quick decay.
const BELL = [0, 0.62, 0.004, 1.3, 0.5];
const FLUTE = [0, 0.45, 0.09, 1.4, 0.9];
const PLUCK = [1, 0.7, 0.002, 0.8, 0.35];
const REED = [1, 0.55, 0.02, 0.7, 0.8];
const CHIP = [5, 0.17, 0.004, 0.32, 0.6];
const BRASS = [2, 0.26, 0.02, 0.6, 0.75];
const DRUMS = {
  k: [0.5, 0, 140, 0, 0.01, 0.12, 0, 1, -1.4],
  s: [0.17, 0, 900, 0, 0.01, 0.1, 4],
  h: [0.07, 0, 4000, 0, 0, 0.03, 4],
};

export const TUNES = new Map(Object.entries({
  calm: {
    bpm: 76, hertz: 349, scale: MAJOR, voice: BELL, chords: '16451345', bass: '1...5...', backing: '135a5353',
    melody: '3...5.3. 6...5.3. 4.6.a.6. 5....... 3...5.a. 7...5.3. 4.3.2.4. 2...5...',
  },
  happy: {
    bpm: 132, hertz: 330, scale: MAJOR, voice: CHIP, chords: '1451145545164511', bass: '1.5.1.5.', backing: '.3.5.3.5', drums: 'k.shkhsh',
    melody: '1.35.3a. 6.46.ac. b.75.7b. a.5.3... 1.35.3a. 6.46.ac. b.a7.67. 5...5... 6.6.a.6. 7.7.b.7. c.ba.5.3 6...a... 6.a.d.c. b.7.5.7. a.5.3.5. a.......',
  },
  adventure: {
    bpm: 122, hertz: 294, scale: MINOR, voice: BRASS, chords: '1671167567316711', bass: '1.111.15', backing: '15351535', drums: 'k.hks.hh',
    melody: '1..15..5 6.5.6.a. 7..54.2. 5....... 1..15..5 6.a.c.a. b..a7.4. 5...7... a..6a.c. b..7b.d. c.b.7.5. a...5... 6.a.c.a. b.7.4.7. a.5.3.2. 1.......',
  },
  tense: {
    bpm: 150, hertz: 262, scale: [0, 2, 3, 5, 7, 8, 11], voice: CHIP, chords: '1165114511651145', bass: '111a11a1', backing: '53153153', drums: 'khshkksh',
    melody: '1.1.3.1. 5.4.3.2. 1.1.3.6. 5...7... a.a.5.a. c.b.a.7. a.6.4.6. 5.5.7.b. a..5a..5 a.b.c.b. a..6a..6 7...5... c.b.a.5. c.b.a.5. 6.5.4.6. 5.7.b.7.',
  },
  spooky: {
    bpm: 84, hertz: 330, scale: [0, 2, 3, 6, 7, 8, 11], voice: REED, chords: '11651655', bass: '1..1....', backing: '..5.3.5.', drums: 'kk......',
    melody: '5..45... 3..21... 6..56.a. 7...5... a..7a.5. 6..53... 2.3.4.5. 7.......',
  },
  dreamy: {
    bpm: 68, hertz: 392, scale: [0, 2, 4, 6, 7, 9, 11], voice: FLUTE, chords: '12126521', bass: '1.......', backing: '15acbca5',
    melody: '5...a.7. 6...4... 3.5.7... 6....... a...c.a. b...7.5. 6.4.2.4. 3.......',
  },
  eastern: {
    bpm: 88, hertz: 392, scale: MAJOR, voice: PLUCK, chords: '16256251', bass: '1...5...', backing: '1.5a.5a.', drums: 'k...h.h.',
    melody: '3.56a.65 6.a65.3. 2.35653. 2...5... 6.a.b.ab c.ba6.56 5.6532.3 1.......',
  },
}));

/** ZzFXM plays an instrument's own frequency for note 12, and has no note below 1, so note 24 is made the key's. */
const instrument = ([shape, volume, attack, release, left], hertz) => {
  return Object.assign([volume, 0, hertz / 2, attack, 0.04, release, shape], { 17: left, 18: 0.08, 20: shape > 1 ? -1400 : 0 });
};

export function songOf({ bpm, hertz, scale, voice, chords, melody, bass, backing, drums = '' }) {
  const noteOf = (step) => 24 + 12 * Math.floor(step / 7) + scale[(step + 7) % 7];
  const notes = (score, root = 0) => [...score].map((sign) => (sign === '.' ? 0 : noteOf(root + STEPS.indexOf(sign))));
  const roots = [...chords].map((step) => (step > 5 ? step - 8 : step - 1));
  const underChords = (bar) => roots.flatMap((root) => notes(bar, root));
  const parts = [
    [instrument(voice, hertz), 0, notes(melody.replace(/ /g, ''))],
    [instrument([1, 0.24, 0.005, 0.45, 0.5], hertz / 2), 0.3, underChords(backing)],
    [instrument([1, 0.42, 0.008, 100 / bpm, 0.7], hertz / 4), 0, underChords(bass)],
    ...Object.keys(DRUMS).filter((drum) => drums.includes(drum)).map((drum) => {
      return [DRUMS[drum], drum === 'h' ? -0.3 : 0, roots.flatMap(() => [...drums].map((sign) => (sign === drum ? 12 : 0)))];
    }),
  ];
  // ZzFXM's rows are sixteenths, so half the tempo makes them eighths.
  return [parts.map(([sound]) => sound), [parts.map(([, pan, rows], at) => [at, pan, ...rows])], [0], bpm / 2];
}
