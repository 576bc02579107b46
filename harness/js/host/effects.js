// What ctx.getEngine() gives: sound, particles and shake. None of it changes the game's state.
import * as engine from 'littlejsengine';
import { Ease } from 'littlejsengine';

const MAX_SOUNDS_A_FRAME = 4;
const MAX_PARTICLES_A_BURST = 80;
const MAX_BURSTS_AT_ONCE = 30;
const MAX_SHAKE = 40;
const CURVES = new Map(Object.entries({
  linear: Ease.LINEAR, smooth: Ease.IN_OUT(Ease.SINE), out: Ease.OUT(Ease.POWER(3)),
  back: Ease.OUT(Ease.BACK), bounce: Ease.OUT(Ease.BOUNCE), elastic: Ease.OUT(Ease.ELASTIC),
}));

const bounded = (value, limit, fallback) => (Number.isFinite(value) ? engine.clamp(value, 0, limit) : fallback);

/** The canvas knows every CSS colour, and gives it back as #rrggbb or rgba(). */
function readColor(g, css) {
  g.save();
  g.fillStyle = '#ffffff';
  if (typeof css === 'string') g.fillStyle = css;
  const known = g.fillStyle;
  g.restore();
  if (known.startsWith('#')) return new engine.Color().setHex(known);
  const [red, green, blue] = known.match(/[\d.]+/g);
  return engine.rgb(red / 255, green / 255, blue / 255);
}

function burst(g, { x, y, color, count }) {
  if (!Number.isFinite(x + y) || engine.engineObjects.length >= MAX_BURSTS_AT_ONCE) return;
  const start = readColor(g, color), end = start.scale(1, 0);
  // The camera is at the stage's centre, one unit to a pixel, with y upwards.
  const emitter = new engine.ParticleEmitter(engine.vec2(x - g.canvas.width / 2, g.canvas.height / 2 - y));
  Object.assign(emitter, {
    emitRate: 0, emitTime: 0.01, particleTime: 0.55, sizeStart: 11, sizeEnd: 3, speed: 6, angleSpeed: 0.2,
    damping: 0.92, fadeRate: 0, randomness: 0.5,
    colorStartA: start, colorStartB: start, colorEndA: end, colorEndB: end,
  });
  for (let left = bounded(count, MAX_PARTICLES_A_BURST, 12); left > 0; left--) emitter.emitParticle();
}

/** While `isMuted()`, calls are only reported. */
export function createEffects(g, sound, called, isMuted) {
  let shake = 0, sounds = 0;
  const reported = (name, action) => (argument, more) => {
    called?.(name, argument);
    if (!isMuted()) action(argument, more);
  };
  return {
    api: {
      audio: {
        play: reported('audio.play', (name, pitch) => sounds++ < MAX_SOUNDS_A_FRAME && sound.play(name, pitch)),
        music: sound.choose,
      },
      ease: (name, share) => (CURVES.get(name) ?? CURVES.get('smooth'))(share),
      particles: { burst: reported('particles.burst', (options) => burst(g, options ?? {})) },
      camera: { shake: reported('camera.shake', (pixels) => (shake = Math.max(shake, bounded(pixels, MAX_SHAKE, 6)))) },
    },
    update() {
      sounds = 0;
      shake = shake < 0.5 ? 0 : shake * 0.86;
    },
    // The finished picture is moved, not the canvas, so that the pointer's place on the stage holds still.
    drawShake() {
      if (!shake) return;
      const offset = () => Math.round(engine.rand(-shake, shake));
      g.drawImage(g.canvas, offset(), offset(), g.canvas.width, g.canvas.height);
    },
  };
}
