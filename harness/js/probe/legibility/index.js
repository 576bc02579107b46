// Measures the texts and buttons of the frames that are painted anyway. judge/legibility.py says what is wrong.
import { stringify } from '../builtins.js';
import { coveredShare } from './ink.js';
import { areaOf, boxOf, common, poseOf, recordOn } from './recorder.js';

const real = CanvasRenderingContext2D.prototype;
const { setPrototypeOf } = Object;
const { abs, max, min, round } = Math;
const MAX_ECHOES = 400;
const DIALOG_SHARE = 0.12; // Of the stage.
const BUTTON_KEY = /button|btn/i;

const middleOf = ({ left, top, right, bottom }) => ({ x: (left + right) / 2, y: (top + bottom) / 2 });
const unnumbered = (text) => text.replace(/\d+/g, '0');

/** The points that a view gives under a name such as `buttons` or `ui.buyBtn`. */
function buttonsIn(value, name = '', depth = 0, isNamed = false) {
  if (typeof value !== 'object' || !value || depth > 3) return [];
  if (isNamed && Number.isFinite(value.x + value.y)) return [{ label: String(value.label || value.id || name), x: value.x, y: value.y }];
  const entries = Object.entries(value).slice(0, 60);
  return entries.flatMap(([key, part]) => buttonsIn(part, Array.isArray(value) ? name : key, depth + 1, isNamed || BUTTON_KEY.test(key)));
}

export function watchLegibility(g, size, copyMatrix) {
  const recorder = recordOn(g), matrix = new Float64Array(6);
  let screens = [], stage, drawn, echoes, earlier;

  /** The largest shape that has the point near its middle, and is no panel. */
  function shapeAround({ x, y }, fits = () => true) {
    const around = drawn.shapes.filter((shape) => {
      const middle = middleOf(shape);
      return abs(middle.x - x) < shape.width / 4 && abs(middle.y - y) < shape.height / 4 && areaOf(shape) < areaOf(stage) * DIALOG_SHARE && fits(shape);
    });
    const [shape] = around.sort((one, other) => areaOf(other) - areaOf(one));
    return shape && { ...middleOf(shape), width: shape.width, height: shape.height };
  }

  /** A text under a dialog or an end screen is not meant to be read. */
  function isBehind({ shown }, at) {
    const count = drawn.texts.length;
    return drawn.shapes.some((shape) => {
      const isOver = shape.textsBefore > at && shape.textsBefore < count && areaOf(shape) > areaOf(stage) * DIALOG_SHARE && areaOf(common(shape, shown));
      return isOver && drawn.texts.slice(shape.textsBefore).some((later) => areaOf(common(shape, later.shown)));
    });
  }

  /** Nor is that of a card under one of its own size. */
  function isStacked({ shown }, at) {
    const holding = drawn.shapes.filter((shape) => areaOf(common(shape, shown)) > 0.5 * areaOf(shown) && areaOf(shape) < areaOf(stage) * DIALOG_SHARE);
    const alike = (one, other) => abs(one.width - other.width) + abs(one.height - other.height) < 1;
    return holding.some((over) => over.textsBefore > at && holding.some((own) => own.textsBefore === at && alike(own, over)));
  }

  function measure(note, place, all) {
    const { text, pose, box, shown } = note, at = drawn.texts.indexOf(note);
    const overlap = (other) => areaOf(common(shown, other.shown)) / min(areaOf(shown), areaOf(other.shown));
    const over = all.slice(place + 1).find((other) => other.text !== text && overlap(other) > 0.25);
    const holds = (shape) => shape.textsBefore <= at && shape.width >= box.width * 0.9 && shape.height >= box.height;
    return {
      text: text.slice(0, 60),
      pose,
      ...middleOf(shown),
      size: pose.size * min(1, 1.5 * note.squeeze),
      // A list that scrolls is cut at its top and bottom on purpose.
      lost: max(box.width - shown.width, note.isClipped ? 0 : box.height - shown.height),
      contrast: note.contrast,
      covered: coveredShare(note.before, note.after, recorder.pixelsIn(note.read)),
      under: over?.text.slice(0, 60),
      holder: shapeAround(middleOf(box), holds),
    };
  }

  function describe(frame, view) {
    // A clipped copy in small is a thumbnail.
    const isShown = (note) => note.pose.alpha > 0.02 && !(note.isClipped && note.scale < 0.95);
    const meant = drawn.texts.filter((note, at) => isShown(note) && !isBehind(note, at) && !isStacked(note, at));
    const texts = meant.map(measure);
    const buttons = buttonsIn(view).slice(0, 60).map((button) => ({ label: button.label.slice(0, 60), ...shapeAround(button) }));
    return { frame, playing: view.phase === 'playing', side: min(stage.width, stage.height), texts, buttons: buttons.filter(({ width }) => width) };
  }

  /** The frame beside it tells a text that stands from one that moves, grows or fades. */
  function settle(others) {
    for (const text of screens.at(-1).texts) {
      const alike = others.filter((echo) => echo.key === unnumbered(text.text));
      const same = (echo, name, within = 0.05) => abs(echo[name] - text.pose[name]) < within;
      text.isStill = alike.some((echo) => same(echo, 'x') && same(echo, 'y'));
      text.isSteady = alike.some((echo) => same(echo, 'size') && same(echo, 'alpha', 0.004));
    }
  }

  /** The game can break any built-in, and only advice is lost by it. */
  const quiet = (action) => (...values) => {
    try {
      return action(...values);
    } catch {
      legibility.restart();
    }
  };

  const legibility = {
    /** Whether the frame that is being played needs `echo` and `endFrame`. */
    isBusy: false,
    count: () => screens.length,

    restart() {
      if (drawn) setPrototypeOf(g, real); // The game threw in that frame.
      screens = [];
      drawn = echoes = undefined;
      legibility.isBusy = false;
    },

    /** The start screen is gone in the frame after its inspection, so it is compared with the one before. */
    begin() {
      echoes = earlier = [];
      legibility.isBusy = true;
    },

    inspect: quiet(() => {
      const { width, height } = size();
      drawn = recorder.begin((stage = boxOf(0, 0, width, height)));
      setPrototypeOf(g, recorder.prototype);
      legibility.isBusy = true;
    }),

    echo: quiet((text, x, y) => {
      if (!(echoes?.length < MAX_ECHOES)) return;
      copyMatrix(matrix, 0);
      echoes.push({ key: unnumbered(String(text).trim().slice(0, 60)), ...poseOf(g, matrix, x, y) });
    }),

    endFrame: quiet((frame, view) => {
      if (drawn) setPrototypeOf(g, real);
      const isFirst = !screens.length;
      if (echoes && !isFirst) settle(echoes);
      if (drawn) screens.push(describe(frame, view));
      if (drawn && isFirst) settle(earlier);
      legibility.isBusy = isFirst ? !drawn : Boolean(drawn);
      earlier = echoes;
      echoes = legibility.isBusy ? [] : undefined;
      drawn = undefined;
    }),

    report: quiet(() => stringify(screens, (name, value) => (name === 'pose' ? undefined : typeof value === 'number' ? round(value * 100) / 100 : value))),
  };
  return legibility;
}
