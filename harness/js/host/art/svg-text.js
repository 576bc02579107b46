// Puts sprites in place of the emoji in the <text> of a game's SVG picture.
import { ADVANCE, ASCENT, SIDE, real, svgUrl } from './sprites.js';

const PIXELS = 128; // As in Noto's font. A picture is painted anew at each use, which paths would make slow.
const SHARE_BEFORE = { middle: 0.5, end: 1 };
const DROP_TO_BASELINE = { central: 0.35, middle: 0.27, mathematical: 0.46, hanging: 0.74, 'text-before-edge': 0.93, 'text-after-edge': -0.24 };

function sourceOf(url) {
  const [, header, body] = /^data:image\/svg([^,]*),([^#]*)/i.exec(url) ?? [];
  if (!body) return '';
  const text = body.replace(/(%[\da-f]{2})+/gi, decodeURIComponent);
  return /base64/i.test(header) ? new TextDecoder().decode(Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0))) : text;
}

function inherited(node, name) {
  if (node?.getAttribute) return node.style?.getPropertyValue(name) || node.getAttribute(name) || inherited(node.parentNode, name);
}

function lengthOf(given, em, whole) {
  return (parseFloat(given) || 0) * (/em/.test(given) ? em : /%/.test(given) ? whole / 100 : /pt/.test(given) ? 4 / 3 : 1);
}

function withAttributes(node, attributes) {
  for (const name in attributes) node.setAttribute(name, attributes[name]);
  return node;
}

/** `line` is a <text> or a <tspan> with nothing but characters in it. */
function replaceIn(line, svg, sprites) {
  const text = line.closest('text'), create = (name) => svg.ownerDocument.createElementNS(svg.namespaceURI, name);
  const [, , across, down] = svg.getAttribute('viewBox')?.trim().split(/[\s,]+/) ?? [0, 0, ...['width', 'height'].map((side) => parseFloat(svg.getAttribute(side)))];
  const size = lengthOf(inherited(line, 'font-size'), 16, 16) || 16;
  const place = (name, whole) => lengthOf(line.getAttribute(name) ?? text.getAttribute(name), size, whole);
  const font = `${inherited(line, 'font-weight') ?? ''} ${size}px ${inherited(line, 'font-family') ?? 'serif'}`;
  const { runs, width } = sprites.layOut(line.textContent.trim(), size, (words) => {
    const g = Object.assign(document.createElement('canvas').getContext('2d'), { font });
    return real.measureText.value.call(g, words).width;
  });
  const left = place('x', across) + place('dx', across) - width * (SHARE_BEFORE[inherited(line, 'text-anchor')] ?? 0);
  const drop = DROP_TO_BASELINE[inherited(line, 'dominant-baseline') ?? inherited(line, 'alignment-baseline')] ?? 0;
  const baseline = place('y', down) + place('dy', down) + drop * size;
  const group = create('g');
  for (const { name, value } of [...text.attributes, ...line.attributes]) group.setAttribute(name, value);
  for (const run of runs) {
    const x = left + run.start, side = SIDE * size;
    group.append(run.isEmoji
      ? withAttributes(create('image'), { href: sprites.bitmap(run.text, PIXELS).toDataURL(), x: x + (ADVANCE * size - side) / 2, y: baseline - ASCENT * size, width: side, height: side })
      : withAttributes(Object.assign(create('text'), { textContent: run.text }), { x, y: baseline, style: 'text-anchor:start;dominant-baseline:alphabetic;white-space:pre' }));
  }
  text.after(group);
  line.textContent = '';
}

/** The same address if it needs no sprite, or cannot be read. */
export function withSprites(url, sprites) {
  try {
    const source = sprites.isEmpty ? '' : sourceOf(url);
    // A style sheet could set any size and place.
    if (!source.includes('<text') || source.includes('<style')) return url;
    const svg = new DOMParser().parseFromString(source, 'image/svg+xml').documentElement;
    const lines = [...svg.querySelectorAll('text,tspan')].filter((line) => !line.children.length && sprites.areIn(line.textContent));
    if (!lines.length || svg.querySelector('parsererror')) return url;
    for (const line of lines) replaceIn(line, svg, sprites);
    return svgUrl(new XMLSerializer().serializeToString(svg));
  } catch {
    return url;
  }
}
