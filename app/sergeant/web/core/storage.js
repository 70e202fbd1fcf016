/** JSON values in `localStorage`. Storage that is blocked or full causes no error. */

/** Returns the stored value, or null. @param {string} name */
export function readStoredValue(name) {
  try {
    return JSON.parse(localStorage.getItem(`sergeant.${name}`) ?? "null");
  } catch {
    return null;
  }
}

/** Stores `value`, if storage is available. @param {string} name @param {unknown} value */
export function writeStoredValue(name, value) {
  try {
    localStorage.setItem(`sergeant.${name}`, JSON.stringify(value));
  } catch {
    // Callers keep their own copy in memory.
  }
}

/** Calls `listener` when another tab changes the value. @param {string} name @param {() => void} listener */
export function subscribeToStoredValue(name, listener) {
  addEventListener("storage", ({ key }) => {
    if (key === `sergeant.${name}`) listener();
  });
}

/** A set that all tabs share. It keeps its `maxSize` newest members. */
export class StoredSet {
  #name;
  #maxSize;
  /** @type {string[]} */
  #members = [];

  /** @param {string} name @param {number} maxSize */
  constructor(name, maxSize) {
    this.#name = name;
    this.#maxSize = maxSize;
    const reload = () => {
      this.#members = readStoredValue(name) ?? [];
    };
    reload();
    subscribeToStoredValue(name, reload);
  }

  /** @param {string} member */
  has(member) {
    return this.#members.includes(member);
  }

  /** @param {string} member */
  add(member) {
    if (!this.has(member)) this.#store([...this.#members, member].slice(-this.#maxSize));
  }

  clear() {
    this.#store([]);
  }

  /** @param {string[]} members */
  #store(members) {
    this.#members = members;
    writeStoredValue(this.#name, members);
  }
}
