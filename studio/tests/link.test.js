// Damages links at random, from a fixed seed. `FUZZ_ROUNDS=100000` makes it a real hunt.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import typescript from "typescript";
import { ROOT, example, startSite } from "./site.js";

/** Runs in the page, since browsers differ from Node in what they inflate. */
async function fuzz({ module, texts, rounds }) {
  const { pack, unpack } = await import(`data:text/javascript,${encodeURIComponent(module)}`);
  const words = ["", "A", "_", "-", "=", "+", "/", " ", "\n", "%", ".", ")", "é", "🐈", "\0"];
  const links = await Promise.all(texts.map(pack));
  const outcomes = new Set();
  let seed = 1;
  const below = (bound) => (seed = (seed * 48271) % (2 ** 31 - 1)) % bound;
  for (let round = 0; round < rounds; round++) {
    const nth = below(links.length);
    let link = links[nth];
    for (let edits = below(4); edits > 0; edits--) {
      const start = below(link.length + 1);
      const end = [start, start + 1, start + below(9), link.length][below(4)];
      link =
        link.slice(0, start) + words[below(words.length)].repeat(1 + below(4)) + link.slice(end);
    }
    const check = async (file) => ((await file.text()) === texts[nth] ? "whole" : `wrong: ${link}`);
    outcomes.add(await unpack(link).then(check, (error) => error.message));
  }
  return [...outcomes].sort();
}

test("a damaged link gives its whole file or says that it is damaged", async (it) => {
  const site = await startSite();
  it.after(site.stop);
  const source = readFileSync(join(ROOT, "studio/src/state/link.ts"), "utf8");
  const module = typescript.transpile(source, { target: "ESNext" });
  const texts = ["", "title: 猫\nC.K\n", example("kitten"), example("puzzlescript/ford")];
  const rounds = Number(process.env.FUZZ_ROUNDS ?? 500);
  const page = await site.browser.newPage();
  assert.deepEqual(await page.evaluate(fuzz, { module, texts, rounds }), [
    "this link is damaged, or was cut short",
    "whole",
  ]);
});
