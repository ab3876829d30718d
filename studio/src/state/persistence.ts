// Whether the browser has promised to keep the files. If not, it may delete them to make room, and
// Safari does so after a week without a visit.

import { signal } from "@preact/signals";

/** A page that isn't served securely has none. */
const manager = navigator.storage as StorageManager | undefined;
let hasAsked = false;

export const isPersistent = signal(false);

function record(answer: Promise<boolean> | undefined): void {
  answer?.then(
    (isGranted) => (isPersistent.value ||= isGranted),
    // A browser whose storage is blocked promises nothing.
    () => undefined,
  );
}

/** Firefox puts the question to the user, so it waits until there is something to keep. */
export function askToPersist(): void {
  if (!hasAsked) record(manager?.persist());
  hasAsked = true;
}

record(manager?.persisted());
