// Simpler and harder versions of the selected level, and the cells that those must keep.

import type { At, Candidate } from "#engine";
import { effect, signal } from "@preact/signals";
import { WorkerQueue } from "../workers/queue";
import { edit, level, opening, text } from "./document";
import { tell, tellError } from "./notice";

const SIMPLIFY_SECONDS = 30;

const queue = new WorkerQueue({ endsWhenIdle: true });

export const locked = signal<At[]>([]);
/** The latest first. */
export const candidates = signal<Candidate[]>([]);
export const running = signal<
  { task: "simplify" | "harder"; cancel: AbortController } | undefined
>();
let isAdopting = false;

export function stop(): void {
  running.peek()?.cancel.abort();
  running.value = undefined;
}

async function run(
  task: "simplify" | "harder",
  work: (signal: AbortSignal) => Promise<void>,
): Promise<void> {
  stop();
  const cancel = new AbortController();
  candidates.value = [];
  running.value = { task, cancel };
  await work(cancel.signal).catch(tellError);
  if (!cancel.signal.aborted) running.value = undefined;
}

export function simplify(): Promise<void> {
  return run("simplify", async (signal) => {
    const simpler = await queue.call(
      text.value ?? "",
      "simplify",
      [level.value, SIMPLIFY_SECONDS],
      { signal },
    );
    if (simpler.removed) candidates.value = [simpler];
    else tell("Nothing was found that can go without changing the shortest solution's length.");
  });
}

export function makeHarder(byDifficulty: boolean): Promise<void> {
  return run("harder", async (signal) => {
    const wishes = {
      locked: locked.value,
      byDifficulty,
      seed: Math.floor(Math.random() * 2 ** 32),
    };
    const onUpdate = (it: Candidate) => (candidates.value = [it, ...candidates.value]);
    await queue.call(text.value ?? "", "harder", [level.value, wishes], { signal, onUpdate });
    if (candidates.value.length === 0)
      tell("No harder level was found. Unlock some cells, or make the board larger.");
  });
}

/** The other candidates stay on offer, since the level's rules are still the same. */
export async function adopt({ board }: Candidate, kind: "replace" | "insert"): Promise<void> {
  isAdopting = true;
  const isDone = await edit({ kind, board });
  isAdopting = false;
  if (isDone)
    tell(
      kind === "replace"
        ? "Adopted. Undo brings the old level back."
        : `Added as level ${level.value + 2}.`,
    );
}

effect(() => {
  void [text.value, level.value];
  if (isAdopting) return;
  stop();
  candidates.value = [];
});

effect(() => {
  void [opening.value, level.value];
  locked.value = [];
});
