// The files that the browser keeps. Each has a record of its own, so two tabs that work on
// different files never write over each other.

import { signal } from "@preact/signals";

const PREFIX = "outwit-studio/file/";
const VERSION = 1;

export interface SavedFile {
  id: string;
  name: string;
  /** With `\n` between its lines. */
  text: string;
  /** What a download has there. */
  lineBreak: string;
  /** In milliseconds since 1970. */
  changed: number;
}

/** Files that the store refused. They last as long as the page does. */
const unsaved = new Map<string, SavedFile>();

/** Why there are such files, or else empty. */
export const storageProblem = signal("");
/** Every file, the latest first. */
export const savedFiles = signal(readAll());

/** A record that is damaged, or from a later version, is left alone. */
function parse(key: string, record: string | null): SavedFile | undefined {
  try {
    const { version, name, text, lineBreak, changed } = JSON.parse(record ?? "") as SavedFile & {
      version: number;
    };
    const isWhole =
      [name, text, lineBreak].every((it) => typeof it === "string") && Number.isFinite(changed);
    return version === VERSION && isWhole
      ? { id: key.slice(PREFIX.length), name, text, lineBreak, changed }
      : undefined;
  } catch {
    return undefined;
  }
}

function readAll(): SavedFile[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    const files = keys.flatMap((key) => parse(key, localStorage.getItem(key)) ?? []);
    return files.sort((one, other) => other.changed - one.changed);
  } catch {
    return [];
  }
}

function list(id: string, file?: SavedFile): void {
  const others = savedFiles.peek().filter((it) => it.id !== id);
  savedFiles.value = file ? [file, ...others] : others;
}

export function save(file: SavedFile): void {
  const { id, ...record } = file;
  try {
    localStorage.setItem(PREFIX + id, JSON.stringify({ version: VERSION, ...record }));
    unsaved.delete(id);
    if (unsaved.size === 0) storageProblem.value = "";
  } catch (error) {
    const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
    unsaved.set(id, file);
    storageProblem.value = `“${file.name}” isn't saved: this browser's storage is ${isFull ? "full" : "blocked"}.`;
  }
  list(id, file);
}

export function remove(id: string): void {
  try {
    localStorage.removeItem(PREFIX + id);
  } catch {
    // A store that is blocked doesn't have the file.
  }
  unsaved.delete(id);
  if (unsaved.size === 0) storageProblem.value = "";
  list(id);
  [...unsaved.values()].forEach(save);
}

/** Calls `onChange` with each file that another tab saves. */
export function watchOtherTabs(onChange: (file: SavedFile) => void): void {
  addEventListener("storage", ({ key }) => {
    if (!key?.startsWith(PREFIX)) return;
    // The event's own value may be older than one that this tab has written since.
    const file = parse(key, localStorage.getItem(key));
    list(key.slice(PREFIX.length), file);
    if (file) onChange(file);
  });
}

addEventListener("beforeunload", (event) => unsaved.size > 0 && event.preventDefault());
