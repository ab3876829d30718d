// A short message that goes away by itself.

import { signal } from "@preact/signals";
import { messageOf } from "../workers/queue";

const SHOWN_FOR = 6000;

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
