// Reads what the game draws, and spares the painting of frames that nobody looks at.
import { Pixels, apply, getter, method, record, toText } from './builtins.js';

const drawing = CanvasRenderingContext2D.prototype;
const getImageData = method(drawing.getImageData);
const toDataURL = method(HTMLCanvasElement.prototype.toDataURL);
const canvasWidth = getter(HTMLCanvasElement.prototype, 'width');
const canvasHeight = getter(HTMLCanvasElement.prototype, 'height');
const imageBytes = getter(ImageData.prototype, 'data');
const bufferOf = getter(Object.getPrototypeOf(Uint8Array.prototype), 'buffer');

// Calls that only put pixels down, with the numbers of arguments at which they cannot throw. Paths, styles and every
// other call always reach the browser, so a frame that is not painted still throws whatever a painted one would.
const PAINT_CALLS = { fill: [0], stroke: [0], fillRect: [4], strokeRect: [4], clearRect: [4], fillText: [3, 4], strokeText: [3, 4] };

// The same for calls whose first argument is an image or a path, once the browser has accepted that object.
const PAINT_CALLS_WITH_OBJECT = { drawImage: [3, 5, 9], fill: [1], stroke: [1] };

export function watchCanvas(canvas, onText) {
  const g = canvas.getContext('2d', { willReadFrequently: true });
  let painting = true;

  for (const [name, [fewest, most = fewest]] of Object.entries(PAINT_CALLS)) {
    const paint = drawing[name];
    drawing[name] = function () {
      if (painting || this !== g || arguments.length < fewest || arguments.length > most) apply(paint, this, arguments);
    };
  }
  for (const [name, counts] of Object.entries(PAINT_CALLS_WITH_OBJECT)) {
    const paint = drawing[name], accepted = new WeakSet();
    const wasAccepted = accepted.has.bind(accepted), markAccepted = accepted.add.bind(accepted);
    const isUsual = counts.includes.bind(counts);
    drawing[name] = function (object) {
      if (!painting && this === g && isUsual(arguments.length) && wasAccepted(object)) return;
      apply(paint, this, arguments);
      if (typeof object === 'object') markAccepted(object);
    };
  }
  for (const prototype of [drawing, OffscreenCanvasRenderingContext2D.prototype]) {
    for (const name of ['fillText', 'strokeText']) {
      const write = prototype[name];
      prototype[name] = function (text) {
        onText(toText(text));
        apply(write, this, arguments);
      };
    }
  }

  return record({
    setPainting: (on) => (painting = on),
    size: () => record({ width: canvasWidth(canvas), height: canvasHeight(canvas) }),
    /** Reading a pixel makes the browser do the painting that it had put off. */
    flush: () => getImageData(g, 0, 0, 1, 1),
    picture() {
      const width = canvasWidth(canvas), height = canvasHeight(canvas);
      return record({ width, height, pixels: new Pixels(bufferOf(imageBytes(getImageData(g, 0, 0, width, height)))) });
    },
    screenshot() {
      painting = true;
      g.save();
      g.resetTransform();
      g.globalAlpha = 1;
      g.globalCompositeOperation = 'destination-over';
      g.fillStyle = '#000';
      g.fillRect(0, 0, canvasWidth(canvas), canvasHeight(canvas));
      g.restore();
      return toDataURL(canvas);
    },
  });
}
