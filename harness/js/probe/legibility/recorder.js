// What the stage's context does in a frame that is inspected: it paints, and notes where its texts and shapes went.
import { apply } from '../builtins.js';
import { contrastOf } from './ink.js';

const real = CanvasRenderingContext2D.prototype;
const native = Object.fromEntries(Object.entries(Object.getOwnPropertyDescriptors(real)).map(([name, { value }]) => [name, value]));
const { max, min, abs, ceil, floor, hypot } = Math;
const MAX_TEXTS = 80;
const MAX_SHAPES = 3000;
const WORDY = /[\p{L}\p{N}]/u; // An emoji or a symbol alone is a picture.

export const boxOf = (left, top, right, bottom) => ({ left, top, right, bottom, width: right - left, height: bottom - top });
export const common = (a, b) => boxOf(max(a.left, b.left), max(a.top, b.top), min(a.right, b.right), min(a.bottom, b.bottom));
export const areaOf = ({ width, height }) => (width > 0 && height > 0 ? width * height : 0);

/** How a text stands, in numbers that a painted and an unpainted frame give alike. */
export function poseOf(g, [a, b, c, d, e, f], x, y) {
  const inkAlpha = /^rgba.*[ ,]([\d.]+)\)$/.exec(g.fillStyle)?.[1] ?? parseInt(/^#\w{6}(\w\w)$/.exec(g.fillStyle)?.[1] ?? 'ff', 16) / 255;
  return { x: a * x + c * y + e, y: b * x + d * y + f, size: parseFloat(/[\d.]+(?=px)/.exec(g.font)) * hypot(c, d), alpha: g.globalAlpha * inkAlpha };
}

export function recordOn(g) {
  const recorder = Object.create(real), call = (name, ...values) => apply(native[name], g, values);
  let texts, shapes, clips, path;

  const pixelsIn = ({ left, top, width, height }) => call('getImageData', left, top, width, height).data;

  function onStage(left, top, right, bottom, { a, b, c, d, e, f } = call('getTransform')) {
    const x = (left + right) / 2, y = (top + bottom) / 2, across = abs(right - left) / 2, down = abs(bottom - top) / 2;
    const middleX = a * x + c * y + e, middleY = b * x + d * y + f, reachX = abs(a) * across + abs(c) * down, reachY = abs(b) * across + abs(d) * down;
    return boxOf(middleX - reachX, middleY - reachY, middleX + reachX, middleY + reachY);
  }

  function reach(x, y, otherX = x, otherY = y) {
    path = [min(path?.[0] ?? x, x, otherX), min(path?.[1] ?? y, y, otherY), max(path?.[2] ?? x, x, otherX), max(path?.[3] ?? y, y, otherY)];
  }

  function noteShape(corners) {
    if (corners && shapes.length < MAX_SHAPES) shapes.push({ ...onStage(...corners), textsBefore: texts.length });
  }

  /** Gives the text's note before it is drawn. An outline, a shadow and the filling share one. */
  function beginText(given, x, y, most) {
    const text = String(given).trim(), matrix = call('getTransform'), { a, b, c, d, e, f } = matrix;
    if (!WORDY.test(text) || abs(b) > 0.3 * abs(a)) return;
    const pose = poseOf(g, [a, b, c, d, e, f], x, y), last = texts.at(-1);
    if (last?.text === text && hypot(last.pose.x - pose.x, last.pose.y - pose.y) < pose.size / 4) return Object.assign(last, { pose });
    const size = call('measureText', given), squeeze = min(1, most / size.width) || 1;
    const box = onStage(
      x - size.actualBoundingBoxLeft * squeeze, y - size.actualBoundingBoxAscent, +x + size.actualBoundingBoxRight * squeeze, +y + size.actualBoundingBoxDescent, matrix,
    );
    const shown = common(box, clips.at(-1)), read = boxOf(floor(shown.left), floor(shown.top), ceil(shown.right), ceil(shown.bottom));
    if (!areaOf(shown) || texts.length >= MAX_TEXTS) return;
    const before = pixelsIn(read), isClipped = clips.at(-1) !== clips[0];
    texts.push({ text, pose, squeeze, box, shown, read, before, after: before, contrast: 1, isClipped, scale: hypot(c, d) });
    return texts.at(-1);
  }

  function endText(note) {
    const after = pixelsIn(note.read);
    note.contrast = max(note.contrast, contrastOf(note.after, after, note.read.width, max(4, note.pose.size)));
    note.after = after;
  }

  const rectangle = (x, y, width, height) => [x, y, x + width, y + height];
  const notes = {
    save: () => clips.push(clips.at(-1)),
    restore: () => clips.length > 2 && clips.pop(),
    clip: (first) => typeof first !== 'object' && path && (clips[clips.length - 1] = common(clips.at(-1), onStage(...path))),
    beginPath: () => (path = undefined),
    moveTo: (x, y) => reach(x, y),
    lineTo: (x, y) => reach(x, y),
    arcTo: (x, y, toX, toY) => reach(x, y, toX, toY),
    quadraticCurveTo: (x, y, toX, toY) => reach(toX, toY),
    bezierCurveTo: (a, b, c, d, toX, toY) => reach(toX, toY),
    rect: (...values) => reach(...rectangle(...values)),
    roundRect: (...values) => reach(...rectangle(...values)),
    arc: (x, y, radius) => reach(x - radius, y - radius, x + radius, y + radius),
    ellipse: (x, y, across, down) => reach(x - across, y - down, x + across, y + down),
    fill: (first) => typeof first !== 'object' && noteShape(path),
    stroke: (first) => typeof first !== 'object' && noteShape(path),
    fillRect: (...values) => noteShape(rectangle(...values)),
    strokeRect: (...values) => noteShape(rectangle(...values)),
    drawImage: (image, ...values) => noteShape(rectangle(...values.slice(-4), image.width, image.height)),
    fillText: beginText,
    strokeText: beginText,
  };

  /** Only advice hangs on a note, so one that cannot be taken must not trouble the game. */
  function quietly(action, values) {
    try {
      return apply(action, undefined, values);
    } catch {
      return undefined;
    }
  }

  for (const [name, note] of Object.entries(notes)) {
    recorder[name] = function () {
      const text = quietly(note, arguments);
      apply(real[name], g, arguments);
      if (text && note === beginText) quietly(endText, [text]);
    };
  }

  return {
    prototype: recorder,
    pixelsIn,
    /** Gives the lists that the frame fills. */
    begin(stage) {
      texts = [];
      shapes = [];
      clips = [stage, stage];
      path = undefined;
      return { texts, shapes };
    },
  };
}
