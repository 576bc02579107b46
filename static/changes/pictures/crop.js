// One picture under a mask: moved and zoomed, or outlined by hand. All places are in the picture's own pixels.

const SHOWN_SIDE = 448;
const KEY_STEP = 0.05;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function boundsOf(points) {
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
}

/** Size a canvas to show `frame`, and return a context that draws in the picture's pixels. */
function framed(canvas, frame, side) {
  const scale = side / Math.max(frame.width, frame.height);
  canvas.width = Math.max(1, Math.round(frame.width * scale));
  canvas.height = Math.max(1, Math.round(frame.height * scale));
  const g = canvas.getContext("2d");
  g.imageSmoothingQuality = "high";
  g.scale(canvas.width / frame.width, canvas.height / frame.height);
  g.translate(-frame.x, -frame.y);
  return g;
}

export class Crop {
  /** "whole", "circle", "rounded", "square" or "outline". */
  shape = "whole";
  zoom = 1;
  #outline = [];
  #held = null;

  constructor(canvas) {
    this.canvas = canvas;
    canvas.addEventListener("pointerdown", (event) => this.#press(event));
    canvas.addEventListener("pointermove", (event) => this.#drag(event));
    canvas.addEventListener("lostpointercapture", () => this.#release());
    canvas.addEventListener("keydown", (event) => {
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      this.#move(...ARROWS[event.key].map((step) => step * KEY_STEP * this.#frame().width));
    });
  }

  setImage(image) {
    this.image = image;
    this.centre = { x: image.width / 2, y: image.height / 2 };
    this.#outline = [];
  }

  /** A picture with a clear corner has been cut out already, and needs no mask. */
  hasClearCorner() {
    const g = framed(document.createElement("canvas"), { x: 0, y: 0, width: 1, height: 1 }, 1);
    g.drawImage(this.image, 0, 0);
    return g.getImageData(0, 0, 1, 1).data[3] < 128;
  }

  draw() {
    const frame = this.#frame();
    const g = framed(this.canvas, frame, SHOWN_SIDE);
    if (this.#isOutlined()) {
      g.globalAlpha = 0.3;
      g.drawImage(this.image, 0, 0);
      g.globalAlpha = 1;
      Object.assign(g, { strokeStyle: "#ffc933", lineWidth: frame.width / 50, lineJoin: "round" });
      g.stroke(this.#mask(frame));
    }
    g.clip(this.#mask(frame));
    g.drawImage(this.image, 0, 0);
  }

  /** The masked part on a canvas of its own, never larger than it was. */
  result(side) {
    const frame = this.#isOutlined() ? boundsOf(this.#outline) : this.#frame();
    const canvas = document.createElement("canvas");
    const g = framed(canvas, frame, Math.min(side, Math.max(frame.width, frame.height)));
    g.clip(this.#mask(frame));
    g.drawImage(this.image, 0, 0);
    return canvas;
  }

  #isOutlined() {
    return this.shape === "outline" && this.#outline.length > 2;
  }

  #frame() {
    const { width: across, height: down } = this.image;
    const keepsProportions = ["whole", "outline"].includes(this.shape);
    const [width, height] = [across, down].map((side) => (keepsProportions ? side : Math.min(across, down)) / this.zoom);
    const x = clamp(this.centre.x - width / 2, 0, across - width);
    const y = clamp(this.centre.y - height / 2, 0, down - height);
    return { x, y, width, height };
  }

  #mask({ x, y, width, height }) {
    const path = new Path2D();
    if (this.#isOutlined()) for (const point of this.#outline) path.lineTo(point.x, point.y);
    else path.roundRect(x, y, width, height, width * ({ circle: 0.5, rounded: 0.2 }[this.shape] ?? 0));
    path.closePath();
    return path;
  }

  #move(right, down) {
    const { x, y, width, height } = this.#frame();
    this.centre = { x: x + width / 2 - right, y: y + height / 2 - down };
    this.draw();
  }

  #press(event) {
    if (this.#held || event.button) return;
    this.canvas.setPointerCapture(event.pointerId);
    this.#held = event;
    if (this.shape === "outline") this.#outline = [];
    this.#drag(event);
  }

  #drag(event) {
    if (event.pointerId !== this.#held?.pointerId) return;
    const [box, frame] = [this.canvas.getBoundingClientRect(), this.#frame()];
    const scale = frame.width / box.width;
    if (this.shape === "outline") {
      const x = frame.x + clamp((event.clientX - box.left) * scale, 0, frame.width);
      const y = frame.y + clamp((event.clientY - box.top) * scale, 0, frame.height);
      this.#outline.push({ x, y });
      this.draw();
    } else this.#move((event.clientX - this.#held.clientX) * scale, (event.clientY - this.#held.clientY) * scale);
    this.#held = event;
  }

  #release() {
    this.#held = null;
    // A tap or a scratch starts over.
    const { width, height } = boundsOf(this.#outline);
    if (Math.min(width, height) < this.#frame().width / 20) this.#outline = [];
    this.draw();
  }
}
