// What a bot or a rule may give as a finger, a text or a turn of the wheel. Each check gives its problem, or ''.
import { MAX_FINGERS } from '../host/input.js';
import { MAX_TEXT_CHARACTERS } from '../host/typing.js';

const MAX_NOTCHES = 100;

const wholeNumber = (name, least, most) => (value) =>
  (Number.isInteger(value) && value >= least && value <= most ? '' : `${name} must be a whole number from ${least} to ${most}`);

export const PROBLEM_OF = new Map(Object.entries({
  finger: wholeNumber('finger', 0, MAX_FINGERS - 1),
  notches: wholeNumber('notches', -MAX_NOTCHES, MAX_NOTCHES),
  text: (value) => (typeof value === 'string' && value.length <= MAX_TEXT_CHARACTERS && !/[\p{Cc}\p{Cs}]/u.test(value) ? ''
    : `text must be one line of at most ${MAX_TEXT_CHARACTERS} characters; Enter and Backspace are keys`),
}));
