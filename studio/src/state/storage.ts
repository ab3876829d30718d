// The files that the browser keeps, as this tab knows them. A change is a draft until the database
// has it. A draft that would replace another tab's work is saved as a copy.

import { batch, computed, signal } from "@preact/signals";
import * as database from "./database";
import { type SavedFile, copyOf, supersedes } from "./file";
import * as journal from "./journal";
import { tellError, warning } from "./notice";
import { askToPersist } from "./persistence";
import { Turns } from "./turns";

type Refusal = "full" | "blocked";

/** Each message has the ids of files that have changed in the database. */
const otherTabs = new BroadcastChannel("outwit-studio");
/** Keeps a reading from overtaking a write. */
const turns = new Turns();

const stored = signal<SavedFile[]>([]);
/** The oldest first. */
const drafts = signal<SavedFile[]>([]);
/** By id, why the database last refused a draft. */
const refusals = signal<ReadonlyMap<string, Refusal>>(new Map());
let isFlushDue = false;

/** Every file, the latest first. */
export const savedFiles = computed(() => {
  const byId = new Map([...stored.value, ...drafts.value].map((it) => [it.id, it]));
  return [...byId.values()].sort((one, other) => other.changed - one.changed);
});

/** A sentence for each draft that the database has refused. */
export const storageProblems = computed(() =>
  drafts.value.flatMap(({ id, name }) => {
    const refusal = refusals.value.get(id);
    return refusal ? `“${name}” isn't saved: this browser's storage is ${refusal}.` : [];
  }),
);

export type Status = "saved" | "saving" | "refused" | "deleted";

export function statusOf(id: string): Status {
  if (drafts.value.some((it) => it.id === id)) return refusals.value.has(id) ? "refused" : "saving";
  return stored.value.some((it) => it.id === id) ? "saved" : "deleted";
}

export function save(file: SavedFile): void {
  journal.note(file);
  drafts.value = [...drafts.value.filter((it) => !supersedes(file, it)), file];
  flush();
}

function dropDrafts(file: SavedFile): void {
  journal.forget(file);
  drafts.value = drafts.value.filter((it) => !supersedes(file, it));
}

/** Takes in what the database has under these ids, or else under all. */
function learn(files: SavedFile[], ids?: string[]): void {
  stored.value = [...stored.value.filter((it) => ids && !ids.includes(it.id)), ...files];
}

/** What was changed while `draft` was being saved as `copy` belongs to the copy too. */
function divert(draft: SavedFile, copy: SavedFile): void {
  for (const later of drafts.value.filter((it) => supersedes(it, draft))) {
    save({ ...later, id: copy.id, name: later.name === draft.name ? copy.name : later.name });
    dropDrafts(later);
  }
  warning.value = `Two tabs changed “${draft.name}”. Both versions are kept, and one is now called “${copy.name}”.`;
}

async function commit(draft: SavedFile): Promise<void> {
  let kept = draft;
  let outcome = await database.write(kept);
  while (outcome === "conflict") {
    kept = copyOf(kept, savedFiles.value);
    outcome = await database.write(kept);
  }
  if (outcome === "added" && stored.value.some((it) => it.id === kept.id))
    warning.value = `“${kept.name}” was deleted in another tab. It is saved again, to keep the changes that you made here.`;
  const ids = [...new Set([draft.id, kept.id])];
  otherTabs.postMessage(ids);
  const files = await database.read(ids);
  batch(() => {
    learn(files, ids);
    dropDrafts(draft);
    if (kept !== draft) divert(draft, kept);
  });
  askToPersist();
}

/** Tries to save every draft. */
function flush(): void {
  if (isFlushDue) return;
  isFlushDue = true;
  void turns.take(async () => {
    isFlushDue = false;
    const refused = new Map<string, Refusal>();
    for (const draft of drafts.value) {
      await commit(draft).catch((error) => {
        const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
        refused.set(draft.id, isFull ? "full" : "blocked");
      });
    }
    refusals.value = refused;
  });
}

/** Catches up with the database. There may be room in it by now, so drafts are tried again. */
export function refresh(ids?: string[]): Promise<void> {
  flush();
  return turns.take(() =>
    database.read(ids).then(
      (files) => learn(files, ids),
      // That the database is blocked matters only to a draft, which says so itself.
      () => undefined,
    ),
  );
}

export async function remove(file: SavedFile): Promise<void> {
  await turns.take(async () => {
    dropDrafts(file);
    try {
      if (await database.remove(file)) otherTabs.postMessage([file.id]);
      else warning.value = `“${file.name}” wasn't deleted, since another tab has just changed it.`;
    } catch (error) {
      if (statusOf(file.id) === "saved") tellError(error);
    }
  });
  await refresh([file.id]);
}

export function keepSaving(): void {
  drafts.value = journal.recover();
  void refresh();
  otherTabs.onmessage = ({ data }: MessageEvent<string[]>) => void refresh(data);
  // A tab in the background may sleep through messages, and clearing the site's data sends none.
  addEventListener("focus", () => void refresh());
  document.addEventListener("visibilitychange", () => document.hidden || void refresh());
  addEventListener("beforeunload", (event) => {
    if (storageProblems.value.length > 0 || !drafts.value.every(journal.isNoted))
      event.preventDefault();
  });
}
