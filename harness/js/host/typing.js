// Typed text comes through a field that nobody sees: only a field has input methods and a phone's keyboard.
export const MAX_TEXT_CHARACTERS = 1000;
const KEPT = ' '; // A phone reports Backspace only by deleting something.

/** `add` takes an input entry. */
export function createTyping(add) {
  const field = document.createElement('input');
  const attributes = { autocomplete: 'off', autocorrect: 'off', autocapitalize: 'off', spellcheck: 'false', 'aria-label': document.title };
  for (const [name, value] of Object.entries(attributes)) field.setAttribute(name, value);
  // With a smaller font, an iPhone would zoom in on it.
  field.style.cssText = 'position:fixed;left:40%;top:35%;width:20%;font-size:16px;opacity:0;pointer-events:none';
  let isOn = false;

  function empty() {
    field.value = KEPT;
    field.setSelectionRange(1, 1);
  }

  /** Browsers differ in whether the last input event comes before or after compositionend, so both lead here. */
  function commit() {
    const { value } = field;
    if (value === KEPT) return;
    if (value) add('text', value.slice(value.startsWith(KEPT) ? 1 : 0).slice(0, MAX_TEXT_CHARACTERS));
    else for (const type of ['keyDown', 'keyUp']) add(type, 'Backspace');
    empty();
  }

  const takeFocus = () => isOn && field.focus({ preventScroll: true });

  field.addEventListener('input', (event) => event.isComposing || commit());
  field.addEventListener('compositionupdate', (event) => add('compose', event.data));
  field.addEventListener('compositionend', () => {
    add('compose', '');
    commit();
  });
  addEventListener('mousedown', (event) => {
    if (!isOn) return;
    event.preventDefault(); // It would take the focus from the field.
    takeFocus();
  });
  // A phone opens its keyboard only for a field that gains the focus during a tap.
  addEventListener('touchend', (event) => {
    if (!isOn || event.target.closest?.('button')) return;
    if (field.value === KEPT) field.blur();
    takeFocus();
  });

  return {
    isOn: () => isOn,
    set(wanted) {
      if (wanted === isOn) return;
      isOn = wanted;
      if (!isOn) return field.remove();
      document.body.append(field);
      empty();
      if (document.hasFocus()) takeFocus(); // Never from the page around the game.
    },
  };
}
