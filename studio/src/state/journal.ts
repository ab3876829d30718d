// Versions on their way to the database, noted in `localStorage`. A tab that closes cuts its
// transactions short, but a note is written at once, and the next tab to open saves it.

import { type SavedFile, fromRecord, randomId, supersedes, toRecord } from "./file";

const PREFIX = "outwit-studio/file/";

/** By key, those that this tab has written or found. */
const notes = new Map<string, { file: SavedFile; json: string }>();

function parse(key: string, json: string): SavedFile | undefined {
  try {
    const record = JSON.parse(json) as { version: number; changed: number };
    if (record.version !== 1) return fromRecord(record);
    // Version 1 kept the files themselves here, under their ids.
    const id = key.slice(PREFIX.length);
    return fromRecord({ ...record, version: 2, id, edits: { [id]: record.changed } });
  } catch {
    return undefined;
  }
}

/** What other tabs have left, the oldest first. */
export function recover(): SavedFile[] {
  try {
    for (const [key, json] of Object.entries<string>(localStorage)) {
      const file = key.startsWith(PREFIX) && parse(key, json);
      if (file) notes.set(key, { file, json });
    }
  } catch {
    // A store that is blocked has no notes.
  }
  return [...notes.values()].map(({ file }) => file).sort((a, b) => a.changed - b.changed);
}

/** Drops the notes of this version, and of those that it has grown out of. */
export function forget(file: SavedFile): void {
  for (const [key, { file: noted, json }] of notes) {
    if (!supersedes(file, noted)) continue;
    notes.delete(key);
    // A tab of version 1 may have written here again.
    if (localStorage.getItem(key) === json) localStorage.removeItem(key);
  }
}

/** Each note has a new key, so that no tab writes over another's. */
export function note(file: SavedFile): void {
  const key = PREFIX + randomId();
  const json = JSON.stringify(toRecord(file));
  try {
    localStorage.setItem(key, json);
  } catch {
    // There is no room. The database may still have some.
    return;
  }
  forget(file);
  notes.set(key, { file, json });
}

export function isNoted(file: SavedFile): boolean {
  return [...notes.values()].some((it) => it.file === file);
}
