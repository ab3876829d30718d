// The design report on the open file, which is made only while someone looks at it.

import type { Findings } from "#engine";
import { computed, signal } from "@preact/signals";
import { WorkerQueue } from "../workers/queue";
import { heading, isRead, level, levels, text } from "./document";
import { tellError } from "./notice";

export const SECONDS_PER_LEVEL = 5;
/** The report waits this many milliseconds for the next edit. */
const PAUSE = 150;

const queue = new WorkerQueue({ endsWhenIdle: true });

/** By the key of each level. */
export const findings = signal<ReadonlyMap<string, Findings>>(new Map());
const summary = signal<{ text: string; needlessRules: number[] } | undefined>();

export const selectedFindings = computed(() =>
  isRead.value ? findings.value.get(heading.value?.key ?? "") : undefined,
);
/** The lines of the rules that no level needs, once every level is done. */
export const rulesNoLevelNeeds = computed(() =>
  summary.value?.text === text.value ? summary.value?.needlessRules : undefined,
);

/** Reports on the selected level, and if `isWhole`, then on the others. Gives a way to cancel. */
export function report(isWhole: boolean): () => void {
  const [source, headings, cancel] = [text.peek() ?? "", levels.peek(), new AbortController()];
  const keys = new Set(headings.map(({ key }) => key));
  const rank = (index: number) =>
    findings.peek().has(headings[index]!.key) ? 2 : Number(index !== level.peek());
  const order = [...headings.keys()].sort((one, other) => rank(one) - rank(other));
  const kept = new Map([...findings.peek()].filter(([key]) => keys.has(key)));
  let redraw: number | undefined;
  const onUpdate = (row: Findings) => {
    kept.set(headings[row.level]!.key, row);
    // Easy levels come faster than a long table can be drawn.
    redraw ??= window.setTimeout(
      () => ((findings.value = new Map(kept)), (redraw = undefined)),
      keys.size / 5,
    );
  };
  const run = async () => {
    const wanted = Uint32Array.from(isWhole ? order : [level.peek()]);
    const lines = await queue.call(source, "report", [wanted, SECONDS_PER_LEVEL], {
      signal: cancel.signal,
      onUpdate,
    });
    if (isWhole) summary.value = { text: source, needlessRules: [...lines] };
  };
  const isDone = isWhole ? rulesNoLevelNeeds.peek() : selectedFindings.peek();
  const timer =
    isDone || !isRead.peek() ? undefined : setTimeout(() => void run().catch(tellError), PAUSE);
  return () => {
    clearTimeout(timer);
    cancel.abort();
  };
}
