// The edits, and undoing them.

const MOST_STEPS = 200;

/** @param {Changes} changes */
function textOf({ edits, gains }) {
  const sorted = (/** @type {string} */ _, /** @type {any} */ value) =>
    value && value.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value;
  return JSON.stringify({ edits, gains }, sorted);
}

export class History {
  /** @param {Changes} changes */
  constructor(changes) {
    this.changes = changes;
    /** The changes at the end of each gesture, the present ones last. */
    this.past = [textOf(changes)];
    /** @type {string[]} */
    this.future = [];
  }

  /**
   * It takes the place of the earlier edits of that path and of all below it. A path that ends in `+` adds to a list.
   * @param {string} path
   * @param {Value} value
   */
  set(path, value) {
    if (!path.endsWith("+")) this.forget(path);
    this.changes.edits = [...this.changes.edits, { path, value }];
  }

  /** @param {string} path */
  forget(path) {
    this.changes.edits = this.changes.edits.filter((edit) => !`${edit.path}.`.startsWith(`${path}.`));
  }

  /** Ends a gesture, which can then be undone as a whole. */
  commit() {
    const now = textOf(this.changes);
    if (now === this.past[this.past.length - 1]) return;
    this.past = [...this.past.slice(-MOST_STEPS), now];
    this.future = [];
  }

  undo() {
    if (this.past.length > 1) this.future.push(...this.past.splice(-1));
    this.changes = JSON.parse(this.past[this.past.length - 1]);
  }

  redo() {
    this.past.push(...this.future.splice(-1));
    this.changes = JSON.parse(this.past[this.past.length - 1]);
  }

  /**
   * Goes back to changes that the program took, as if those that it refused had never been made.
   * @param {Changes} refused
   * @param {Changes} taken
   */
  withdraw(refused, taken) {
    this.past = this.past.filter((text, place) => place === 0 || text !== textOf(refused));
    this.changes = JSON.parse(textOf(taken));
  }

  /** @param {Changes} saved */
  differsFrom(saved) {
    return textOf(this.changes) !== textOf(saved);
  }
}
