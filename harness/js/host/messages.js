// Messages to and from the page that holds the game's frame.
export function post(message) {
  if (parent !== window) parent.postMessage(message, '*');
}

export function onMessage(type, handle) {
  addEventListener('message', ({ source, data }) => source === parent && data?.type === type && handle(data));
}
