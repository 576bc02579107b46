// Shapes and pictures. Each is placed by its centre.
import { UNIT } from "./settings.js";

export function circle(g, x, y, radius, color) {
  g.fillStyle = color;
  g.beginPath();
  g.arc(x, y, Math.max(0, radius), 0, 2 * Math.PI);
  g.fill();
}

/** `share` of a circle's outline, clockwise from the top. */
export function ring(g, x, y, radius, color, width, share = 1) {
  g.beginPath();
  g.arc(x, y, Math.max(0, radius), -Math.PI / 2, (2 * share - 0.5) * Math.PI);
  strokeWith(g, color, width);
}

export function box(g, x, y, width, height, radius, color) {
  g.fillStyle = color;
  if (!(radius > 0)) return g.fillRect(x - width / 2, y - height / 2, width, height);
  g.beginPath();
  g.roundRect(x - width / 2, y - height / 2, width, height, radius);
  g.fill();
}

export function line(g, points, color, width) {
  g.beginPath();
  for (const { x, y } of points) g.lineTo(x, y);
  strokeWith(g, color, width);
}

/** `size` is the longer side. `squash` above 0 makes the picture wide and low. */
export function sprite(g, image, x, y, size, angle = 0, squash = 0, flip = false) {
  const scale = size / Math.max(image.width, image.height);
  const width = image.width * scale * (1 + squash);
  const height = image.height * scale * (1 - squash);
  if (!angle && !flip) return g.drawImage(image, x - width / 2, y - height / 2, width, height);
  g.save();
  g.translate(x, y);
  g.rotate(angle);
  if (flip) g.scale(-1, 1);
  g.drawImage(image, -width / 2, -height / 2, width, height);
  g.restore();
}

/** One frame of a picture that holds `columns` by `rows` of them. Frames count on past the last. */
export function sheet(g, image, columns, rows, frame, x, y, size) {
  const [width, height] = [image.width / columns, image.height / rows];
  const at = Math.floor(Math.abs(frame)) % (columns * rows);
  const scale = size / Math.max(width, height);
  const [left, top] = [(at % columns) * width, Math.floor(at / columns) * height];
  const [wide, high] = [width * scale, height * scale];
  g.drawImage(image, left, top, width, height, x - wide / 2, y - high / 2, wide, high);
}

export function strokeWith(g, color, width) {
  g.strokeStyle = color;
  g.lineWidth = width;
  g.lineCap = g.lineJoin = "round";
  g.stroke();
}

export function fillWith(g, color) {
  g.fillStyle = color;
  g.fill();
}

/** Begins the path of a box whose corners are each up to `slip` out of place. */
export function crooked(g, x, y, width, height, slip) {
  const [across, down] = [width / 2, height / 2];
  g.beginPath();
  g.moveTo(x - across + slip * 0.4, y - down + slip);
  g.lineTo(x + across - slip * 0.2, y - down - slip * 0.3);
  g.lineTo(x + across + slip * 0.6, y + down - slip * 0.6);
  g.lineTo(x - across - slip * 0.5, y + down + slip * 0.3);
  g.closePath();
}

/** Makes `g` count in the kit's units, until the function that it is given returns. */
export function inUnits(g, draw) {
  if (UNIT === 1) return draw();
  g.save();
  g.scale(UNIT, UNIT);
  draw();
  g.restore();
}
