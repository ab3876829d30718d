// Messages for the user.

import { signal } from "@preact/signals";
import { messageOf } from "../workers/queue";

const SHOWN_FOR = 6000;

/** It stays until it is dismissed. */
export const warning = signal("");
/** It goes away by itself. */
export const notice = signal("");
let timer: number | undefined;

export function tell(message: string): void {
  notice.value = message;
  clearTimeout(timer);
  timer = window.setTimeout(() => (notice.value = ""), SHOWN_FOR);
}

/** Nobody needs to hear that a call was cancelled. */
export function tellError(error: unknown): void {
  if (!(error instanceof DOMException && error.name === "AbortError")) tell(messageOf(error));
}
