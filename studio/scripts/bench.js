// Compares a search in a worker with the same search in the native program on one thread, and times
// the verdict after an edit. Build the site and `cargo build --release` first.
//
//     npm run bench -- [FILE[:LEVEL]]...

import { readFileSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { DIST, ROOT, solveNatively, startSite } from "../tests/site.js";
import { User } from "../tests/user.js";

const [ROUNDS, SECONDS] = [5, 60];
const OWN_LEVELS = ["kitten-long-120", "kitten-long-240"];

/** An example, a brush, and cells that it changes. */
const EDITS = [
  ["kitten", "wall", [0, 2], [5, 7], [1, 6]],
  ["fishy", "fish", [0, 3], [4, 0], [3, 3]],
  ["colonizers", "empty", [0, 0], [2, 2], [1, 2]],
  ["maze", "trap", [0, 0], [4, 4], [1, 1]],
  ["puzzlescript&level=4", "Wall (#)", [1, 3], [5, 2], [5, 7]],
  ["sokoban", "wall", [1, 6], [5, 3], [2, 1]],
];

const median = (values) => values.toSorted((one, other) => one - other)[values.length >> 1];
const asset = (pattern) =>
  `assets/${readdirSync(join(DIST, "assets")).find((name) => pattern.test(name))}`;

/** Runs in the page, before the studio does. */
function keepCompiledModule() {
  const compile = WebAssembly.compileStreaming;
  WebAssembly.compileStreaming = (source) => (window.compiled = compile(source));
}

/** Runs in the page. Each search has a new worker, as the studio's long ones do. */
async function solveInWorker([script, text, level, limit]) {
  const worker = new Worker(script, { type: "module" });
  // Several searches take turns, and each counts from zero. So this is a lower bound.
  let [states, last] = [0, 0];
  const tally = (now) => ([states, last] = [states + Math.max(0, now - last), now]);
  const call = (message) =>
    new Promise((resolve) => {
      worker.onmessage = ({ data }) => (data.reply ? resolve(data.value) : tally(data.states));
      worker.postMessage(message);
    });
  worker.postMessage({ module: await window.compiled, memory: 2 ** 30 });
  await call({ text, method: "outline", args: [] });
  const began = performance.now();
  const answer = await call({ method: "solve", args: [level - 1, limit] });
  const seconds = (performance.now() - began) / 1000;
  worker.terminate();
  return { seconds, states, length: answer.moves?.length };
}

async function compare(page, argument) {
  const [, path, level = "1"] = /^(.*?)(?::(\d+))?$/.exec(argument);
  const text = readFileSync(resolve(process.env.INIT_CWD ?? "", path), "utf8");
  const [native, worker, rates] = [[], [], []];
  for (let round = 0; round < ROUNDS; round++) {
    const [line] = solveNatively(
      text,
      "--threads=1",
      `--level=${level}`,
      `--time-limit=${SECONDS}`,
    );
    const result = await page.evaluate(solveInWorker, [
      asset(/^worker/),
      text,
      Number(level),
      SECONDS,
    ]);
    if (line.verdict === "unknown" || line.length !== result.length)
      throw new Error(`no common answer: ${argument}`);
    native.push(line.seconds);
    worker.push(result.seconds);
    rates.push(result.states / result.seconds);
  }
  const [one, other] = [median(native), median(worker)];
  console.log(
    `${argument}: native ${one.toFixed(3)} s, worker ${other.toFixed(3)} s, ${(one / other).toFixed(2)} of native speed, ${median(rates).toFixed(0)} states a second`,
  );
}

/** Runs in the page: the milliseconds from the next click to a frame that has its verdict. */
function timeNextVerdict() {
  const [code, chip] = [".cm-content", "[aria-selected=true] .chip"].map(
    (it) => () => document.querySelector(it),
  );
  const before = code().textContent;
  window.timed = new Promise((resolve) => {
    const look = (began) => {
      const isDone = code().textContent !== before && !chip().matches(".searching");
      if (isDone) resolve(performance.now() - began);
      else requestAnimationFrame(() => look(began));
    };
    addEventListener("pointerdown", ({ timeStamp }) => look(timeStamp), { once: true });
  });
}

/** Paints some cells in turn, on a fresh page each round, so that no verdict is remembered. */
async function timeEdits(page, address, brush, cells) {
  const [user, times] = [new User(page), []];
  for (let round = 0; round < ROUNDS; round++) {
    await page.goto("about:blank");
    await page.goto(address);
    await user.brush(brush);
    await user.sees(".levels .searching", "");
    for (const cell of cells) {
      await page.evaluate(timeNextVerdict);
      await user.stroke(cell);
      times.push(await page.evaluate(() => window.timed));
    }
  }
  console.log(
    `${address.split("#")[1]}: verdict after ${median(times).toFixed(0)} ms, at most ${Math.max(...times).toFixed(0)} ms`,
  );
}

const site = await startSite();
const page = await site.browser.newPage({
  viewport: { width: 1400, height: 900 },
  reducedMotion: "reduce",
});
await page.addInitScript(keepCompiledModule);
await page.goto(site.address);
await page.getByText("the fewest possible").waitFor();
const given = process.argv.slice(2);
const own = OWN_LEVELS.map((name) => join(ROOT, "tests/corpus/large", `${name}.txt`));
for (const argument of given.length > 0 ? given : own) await compare(page, argument);
for (const [example, brush, ...cells] of EDITS)
  await timeEdits(page, `${site.address}#example=${example}`, brush, cells);
await site.stop();
