import { openImage } from './sprites.js';
import { withSprites } from './svg-text.js';

/** The browser's getters cost more than a frame's other work, in a game that asks for each sprite's size. */
function withPlainSize(image) {
  for (const name of ['width', 'height', 'naturalWidth', 'naturalHeight', 'complete']) {
    Object.defineProperty(image, name, { value: image[name], writable: true, configurable: true });
  }
  return image;
}

/** Load IMAGE_FILES. Only data: URLs are opened: a bundle never uses the network. */
export async function loadImages({ BASE_URL = '', IMAGE_FILES = {} }, fetched, sprites, onFailure) {
  const images = new Map();
  const load = async ([key, address]) => {
    const url = /^data:|^\w+:\/\//.test(address) ? address : BASE_URL + address;
    const source = String(url).startsWith('data:') ? url : fetched[url];
    const image = sprites.image(address) ?? (source && (await openImage(withSprites(source, sprites))));
    if (image) images.set(key, withPlainSize(image));
    else onFailure?.(key, String(address));
  };
  await sprites.load();
  await Promise.all(Object.entries(IMAGE_FILES).map(load));
  return images;
}
