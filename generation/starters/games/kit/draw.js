// Drawing helpers for any game. Every shape is placed by its centre.
const FONT = 'ui-rounded, "Trebuchet MS", "PingFang SC", "Microsoft YaHei", sans-serif';

export function circle(g, x, y, radius, color) {
  g.fillStyle = color;
  g.beginPath();
  g.arc(x, y, Math.max(0, radius), 0, 2 * Math.PI);
  g.fill();
}

/** `share` of a circle's outline, clockwise from the top. */
export function ring(g, x, y, radius, color, width, share = 1) {
  g.strokeStyle = color;
  g.lineWidth = width;
  g.lineCap = "round";
  g.beginPath();
  g.arc(x, y, Math.max(0, radius), -Math.PI / 2, (2 * share - 0.5) * Math.PI);
  g.stroke();
}

export function box(g, x, y, width, height, radius, color) {
  g.fillStyle = color;
  g.beginPath();
  g.roundRect(x - width / 2, y - height / 2, width, height, radius);
  g.fill();
}

export function line(g, points, color, width) {
  g.strokeStyle = color;
  g.lineWidth = width;
  g.lineCap = g.lineJoin = "round";
  g.beginPath();
  for (const { x, y } of points) g.lineTo(x, y);
  g.stroke();
}

/** `size` is the longer side. `squash` above 0 makes the picture wide and low. */
export function sprite(g, image, x, y, size, angle = 0, squash = 0) {
  const scale = size / Math.max(image.width, image.height);
  const width = image.width * scale * (1 + squash);
  const height = image.height * scale * (1 - squash);
  if (!angle) return g.drawImage(image, x - width / 2, y - height / 2, width, height);
  g.save();
  g.translate(x, y);
  g.rotate(angle);
  g.drawImage(image, -width / 2, -height / 2, width, height);
  g.restore();
}

export function text(g, words, x, y, size, color = "#fff", maxWidth = 500) {
  g.font = `bold ${size}px ${FONT}`;
  g.fillStyle = color;
  g.textAlign = "center";
  g.textBaseline = "middle";
  g.fillText(words, x, y, maxWidth);
}

/** Text that wraps, between words or Chinese characters, and shrinks until it fits its box with no stray last word. */
export function paragraph(g, words, x, y, width, height, size, color) {
  g.font = `bold ${size}px ${FONT}`;
  const lines = [""];
  for (const word of words.match(/[!-~\u00a1-\u1fff]{1,20}\s*|.[，。！？、；：]?\s*/gu) ?? []) {
    const last = lines[lines.length - 1];
    if (last && g.measureText((last + word).trim()).width > width) lines.push(word);
    else lines[lines.length - 1] += word;
  }
  const leading = size * 1.25;
  const stray = size > 36 && lines.length > 1 && g.measureText(lines[lines.length - 1]).width < width * 0.3;
  if (stray || (lines.length * leading > height && size > 12)) return paragraph(g, words, x, y, width, height, size - 2, color);
  lines.forEach((row, i) => text(g, row.trim(), x, y + (i - (lines.length - 1) / 2) * leading, size, color, width));
}
