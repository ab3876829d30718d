// The open file: its text, what the engine has read in it, and undo.

import type { Change, Outline } from "#engine";
import { batch, computed, effect, signal } from "@preact/signals";
import { editor, messageOf } from "../workers/queue";
import { tellError } from "./notice";
import { type SavedFile, save, watchOtherTabs } from "./storage";

const MAX_UNDOS = 500;

interface Snapshot {
  text: string;
  level: number;
}

/** An example or a link has no id, and isn't saved, until it is changed. */
export type OpenFile = Omit<SavedFile, "id" | "changed"> & { id?: string };

export const file = signal<OpenFile | undefined>();
/** Goes up each time that a file is opened. */
export const opening = signal(0);
export const text = computed(() => file.value?.text);
export const past = signal<Snapshot[]>([]);
export const future = signal<Snapshot[]>([]);
/** Changes in a row that have the same group are undone together. */
let lastGroup: unknown;

/** The last reading, which may be of an earlier text. */
const reading = signal<{ text: string; outline: Outline } | undefined>();
export const isRead = computed(
  () => reading.value !== undefined && reading.value.text === text.value,
);
export const levels = computed(() => reading.value?.outline.levels ?? []);
export const problems = computed(() => reading.value?.outline.problems ?? []);

/** It outlasts a mistake in the text that hides the levels for a moment. */
export const wantedLevel = signal(0);
export const level = computed(() =>
  Math.max(0, Math.min(wantedLevel.value, levels.value.length - 1)),
);
export const heading = computed(() => levels.value[level.value]);

export function open(opened: OpenFile | undefined, at = 0): void {
  batch(() => {
    file.value = opened;
    opening.value++;
    reading.value = lastGroup = undefined;
    wantedLevel.value = at;
    past.value = future.value = [];
  });
}

/** Changes the open file, and saves it. */
export function update(changes: Partial<OpenFile>): void {
  if (!file.value) return;
  const id = file.value.id ?? crypto.getRandomValues(new BigUint64Array(1)).join();
  const saved = { ...file.value, ...changes, id, changed: Date.now() };
  file.value = saved;
  save(saved);
}

function snapshot(): Snapshot {
  return { text: text.value ?? "", level: level.value };
}

function remember(group?: unknown): void {
  if (group === undefined || group !== lastGroup)
    past.value = [...past.value.slice(-MAX_UNDOS), snapshot()];
  future.value = [];
  lastGroup = group;
}

export function setText(changed: string, group?: unknown): void {
  if (changed === text.value) return;
  batch(() => {
    remember(group);
    update({ text: changed });
  });
}

function travel(from: typeof past, to: typeof past): void {
  const target = from.value.at(-1);
  if (!target) return;
  batch(() => {
    to.value = [...to.value, snapshot()];
    from.value = from.value.slice(0, -1);
    lastGroup = undefined;
    wantedLevel.value = target.level;
    update({ text: target.text });
  });
}

let pending: Promise<unknown> = Promise.resolve();

/** Each edit needs the text that the one before it left. */
function inTurn<T>(work: () => T | Promise<T>): Promise<T> {
  return (pending = pending.then(work, work)) as Promise<T>;
}

export const undo = (): void => void inTurn(() => travel(past, future));
export const redo = (): void => void inTurn(() => travel(future, past));

/** Changes that are undone together. Each is made to the text from before the first. */
export class Gesture {
  base?: string;
  result?: string;
  latest?: Change;
}

export interface EditOptions {
  gesture?: Gesture;
  /** The level to change, by default the selected one. */
  at?: number;
  /** The level to select afterwards. */
  select?: number;
}

/** Has the engine make a change, and tells whether it did. A refusal is shown as a notice. */
export function edit(
  change: Change,
  { gesture = new Gesture(), at = level.value, select }: EditOptions = {},
): Promise<boolean> {
  const opened = opening.value;
  gesture.latest = change;
  return inTurn(async () => {
    const before = text.value;
    if (before === undefined || opened !== opening.value || gesture.latest !== change) return false;
    if (gesture.result !== before) gesture.base = before;
    try {
      const edited = await editor.call(gesture.base ?? before, "edit", [at, change]);
      if (text.value !== before) return false;
      batch(() => {
        setText((gesture.result = edited.text), gesture);
        reading.value = edited;
        wantedLevel.value = select ?? level.value;
      });
      return true;
    } catch (error) {
      tellError(error);
      return false;
    }
  });
}

effect(() => {
  const [unread, cancel] = [isRead.value ? undefined : text.value, new AbortController()];
  if (unread === undefined) return;
  const refused = (error: unknown): Outline => ({
    levels: [],
    problems: [{ line: 1, column: null, isError: true, message: messageOf(error) }],
  });
  void editor
    .call(unread, "outline", [], cancel)
    .catch(refused)
    .then((outline) => cancel.signal.aborted || (reading.value = { text: unread, outline }));
  return () => cancel.abort();
});

// What this tab had is still there to undo to.
watchOtherTabs((saved) => {
  if (saved.id !== file.value?.id) return;
  batch(() => {
    if (saved.text !== text.value) remember("another tab");
    file.value = saved;
  });
});
