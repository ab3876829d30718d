// A version of a saved file, and how to tell whether one version has grown out of another.

/** Of the records that are stored. */
const FORMAT = 2;

export interface Contents {
  name: string;
  /** With `\n` between its lines. */
  text: string;
  /** What a download has there. */
  lineBreak: string;
}

export interface SavedFile extends Contents {
  id: string;
  /** In milliseconds since 1970. */
  changed: number;
  /** A version vector: for each tab that has changed the file, the number of its last change. */
  edits: Record<string, number>;
}

/** An example or a link has no id, and isn't saved, until it is changed. */
export type OpenFile = SavedFile | (Contents & { id?: undefined; edits?: undefined });

export const randomId = (): string => crypto.getRandomValues(new BigUint64Array(1)).join();

const thisTab = randomId();
let lastEdit = 0;

export function nextVersion(file: OpenFile, changes: Partial<SavedFile>): SavedFile {
  const edits = { ...file.edits, [thisTab]: ++lastEdit };
  return { ...file, id: file.id ?? randomId(), ...changes, changed: Date.now(), edits };
}

/** Whether `file` has every change that `other` has, so that it can take its place. */
export function covers(file: SavedFile, other: SavedFile): boolean {
  return Object.entries(other.edits).every(([tab, edit]) => (file.edits[tab] ?? -Infinity) >= edit);
}

export function supersedes(file: SavedFile, other: SavedFile): boolean {
  return file.id === other.id && covers(file, other);
}

/** The id isn't random, so that two tabs that copy one version make one copy. */
export function copyOf(file: SavedFile, others: SavedFile[]): SavedFile {
  const [, stem, extension = ""] = /^(.*?)(?: \(copy(?: \d+)?\))?(\.\w+)?$/s.exec(file.name)!;
  const taken = new Set([file, ...others].map((it) => it.name));
  let name = `${stem} (copy)${extension}`;
  for (let nth = 2; taken.has(name); nth++) name = `${stem} (copy ${nth})${extension}`;
  return { ...file, id: `${file.id}-${file.changed}`, name };
}

export function toRecord(file: SavedFile): object {
  return { version: FORMAT, ...file };
}

/** A record that is damaged, or from a later version, gives nothing and is left alone. */
export function fromRecord(record: unknown): SavedFile | undefined {
  const { version, ...file } = { ...(record as SavedFile & { version: number }) };
  const isWhole =
    [file.id, file.name, file.text, file.lineBreak].every((it) => typeof it === "string") &&
    Number.isFinite(file.changed) &&
    file.edits instanceof Object;
  return version === FORMAT && isWhole ? file : undefined;
}
