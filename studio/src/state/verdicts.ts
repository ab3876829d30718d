// Solving every level of the open file, in passes that take longer and longer.
//
// An answer is kept under its level's key, which any change to that level or its rules changes. So
// a stale answer can't be looked up, and undo finds the old one at once.

import type { Answer, Bounds } from "#engine";
import { type Signal, effect, signal } from "@preact/signals";
import { WorkerQueue, messageOf } from "../workers/queue";
import { isRead, level, levels, text } from "./document";

/** The seconds of each pass. Only the selected level gets the last. */
const PASSES = [0.05, 2, 15, 120];
/** A long search waits this many milliseconds for the next edit. */
const PAUSE = 200;
const MAX_KEPT = 20_000;

export interface Progress {
  /** How many passes are done. */
  passes: number;
  answer?: Answer;
  /** Those of a search that is running. */
  bounds?: Bounds;
}

const known = new Map<string, Signal<Progress>>();

export function progressOf(key: string): Signal<Progress> {
  if (!known.has(key)) known.set(key, signal({ passes: 0 }));
  return known.get(key)!;
}

export function isSearching({ passes, answer }: Progress, isSelected: boolean): boolean {
  return (answer?.isOpen ?? true) && passes < PASSES.length - Number(!isSelected);
}

/** A longer pass that runs out of memory doesn't take a solution back. */
function better(old: Answer | undefined, answer: Answer): Answer {
  return old?.verdict === "solved" && answer.verdict === "unknown"
    ? { ...old, isOpen: answer.isOpen }
    : answer;
}

/** One worker, which takes the levels that it `accepts`: first the selected, then the least tried. */
class Solver {
  #job?: { key: string; cancel: AbortController };

  constructor(
    private readonly queue: WorkerQueue,
    private readonly accepts: (passes: number, isSelected: boolean) => boolean,
  ) {}

  /** Cancels a search that is no longer wanted, and starts the next. */
  review(): void {
    const selectedKey = levels.peek()[level.peek()]?.key;
    const wanted = levels.peek().flatMap(({ key, error }, index) => {
      const [progress, isSelected] = [progressOf(key).peek(), key === selectedKey];
      const isWanted =
        !error && isSearching(progress, isSelected) && this.accepts(progress.passes, isSelected);
      return isWanted ? { key, index, rank: isSelected ? -1 : progress.passes } : [];
    });
    const next = wanted.sort((one, other) => one.rank - other.rank)[0];
    if (this.#job && !wanted.some(({ key }) => key === this.#job?.key)) this.#job.cancel.abort();
    if (!this.#job && next && isRead.peek()) void this.#solve(next.key, next.index);
  }

  async #solve(key: string, index: number): Promise<void> {
    const [progress, cancel, source] = [progressOf(key), new AbortController(), text.peek() ?? ""];
    const { passes } = progress.peek();
    const onUpdate = (bounds: Bounds) => (progress.value = { ...progress.peek(), bounds });
    const failed = (error: unknown): Answer => ({
      verdict: "unknown",
      at_least: 0,
      isOpen: false,
      notes: [messageOf(error)],
      region: [],
      regionName: "",
      focus: null,
    });
    this.#job = { key, cancel };
    if (passes > 0) await new Promise((resolve) => setTimeout(resolve, PAUSE));
    const options = { signal: cancel.signal, onUpdate };
    const answer = await this.queue
      .call(source, "solve", [index, PASSES[passes]!], options)
      .catch(failed);
    progress.value = cancel.signal.aborted
      ? { ...progress.peek(), bounds: undefined }
      : { passes: passes + 1, answer: better(progress.peek().answer, answer) };
    this.#job = undefined;
    // Only a level that is still open is work for the others.
    if (isSearching(progress.peek(), true)) reviewAll();
    else this.review();
  }
}

const solvers = [
  new Solver(new WorkerQueue(), (passes) => passes === 0),
  new Solver(
    new WorkerQueue({ endsWhenIdle: true }),
    (passes, isSelected) => passes > 0 && isSelected,
  ),
  new Solver(
    new WorkerQueue({ endsWhenIdle: true }),
    (passes, isSelected) => passes > 0 && !isSelected,
  ),
];

function reviewAll(): void {
  solvers.forEach((solver) => solver.review());
}

export function keepSolving(): void {
  effect(() => {
    const keys = new Set(levels.value.map(({ key }) => key));
    if (known.size > MAX_KEPT) known.forEach((_, key) => keys.has(key) || known.delete(key));
    void [isRead.value, level.value];
    reviewAll();
  });
}
