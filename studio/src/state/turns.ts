// Asynchronous work that is done one piece at a time, in the order in which it came.

import { signal } from "@preact/signals";

export class Turns {
  /** How many pieces aren't finished. */
  readonly unfinished = signal(0);
  #last: Promise<unknown> = Promise.resolve();

  take<T>(work: () => T | Promise<T>): Promise<T> {
    this.unfinished.value = this.unfinished.peek() + 1;
    const result = this.#last.then(work).finally(() => this.unfinished.value--);
    this.#last = result.catch(() => undefined);
    return result;
  }
}
