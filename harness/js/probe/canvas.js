// Reads what the game draws.
import { Pixels, apply, getter, method, record, toText } from './builtins.js';
import { watchLegibility } from './legibility/index.js';
import { sketchOn } from './sketch.js';
import { watchTexts } from './texts.js';

const drawing = CanvasRenderingContext2D.prototype;
const getImageData = method(drawing.getImageData);
const toDataURL = method(HTMLCanvasElement.prototype.toDataURL);
const canvasWidth = getter(HTMLCanvasElement.prototype, 'width');
const canvasHeight = getter(HTMLCanvasElement.prototype, 'height');
const imageBytes = getter(ImageData.prototype, 'data');
const bufferOf = getter(Object.getPrototypeOf(Uint8Array.prototype), 'buffer');

export function watchCanvas(canvas, onBadText) {
  const g = canvas.getContext('2d', { willReadFrequently: true });
  const size = () => record({ width: canvasWidth(canvas), height: canvasHeight(canvas) });
  const sketch = sketchOn(g, noteText);
  const texts = watchTexts(g, sketch.copyMatrix, onBadText), legibility = watchLegibility(g, size, sketch.copyMatrix);

  function noteText(text, x, y, width) {
    texts.note(text, x, y, width);
    if (legibility.isBusy) legibility.echo(text, x, y);
  }

  for (const prototype of [drawing, OffscreenCanvasRenderingContext2D.prototype]) {
    for (const name of ['fillText', 'strokeText']) {
      const write = prototype[name];
      prototype[name] = function (text, x, y, width) {
        if (this === g) noteText(text, x, y, width);
        else texts.check(toText(text));
        apply(write, this, arguments);
      };
    }
  }

  return record({
    sketch,
    texts,
    legibility,
    size,
    /** Reading a pixel makes the browser do the painting that it had put off. */
    flush: () => getImageData(g, 0, 0, 1, 1),
    picture() {
      const width = canvasWidth(canvas), height = canvasHeight(canvas);
      return record({ width, height, pixels: new Pixels(bufferOf(imageBytes(getImageData(g, 0, 0, width, height)))) });
    },
    screenshot() {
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
