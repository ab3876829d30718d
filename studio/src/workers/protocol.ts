// The messages between the page and a worker. Any other message from a worker is an update that
// the engine has posted during the call.

import type { Engine } from "#engine";

export type Method = Exclude<keyof Engine & string, "free" | "open">;

export interface Setup {
  module: WebAssembly.Module;
  /** The bytes that a search may use. */
  memory: number;
}

export interface Call {
  /** The file to open first, unless the worker has it open. */
  text?: string;
  method: Method;
  args: unknown[];
}

export type Reply =
  { reply: "value"; value: unknown } | { reply: "refused"; message: string } | { reply: "crashed" };

/** The fields of `outwit solve --json` that the page reads. Their cells count from 1. */
export type Verdict =
  | {
      verdict: "solved";
      moves: string | null;
      pushes?: number;
      shortest: boolean;
      at_least?: number;
      replays?: { played: number; won: number };
    }
  | {
      verdict: "unsolvable";
      why: { text: string };
      closest?: { moves: string; text: string; never_covered: [number, number][] };
    }
  | { verdict: "unknown"; at_least: number };
