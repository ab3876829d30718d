// Runs each function that node.rs exports. `.ci/wasm` builds it, and names its folder in BINDINGS.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

const folder = process.env.BINDINGS;
const { initSync, ...exported } = await import(`${folder}/engine.js`);
const tests = Object.entries(exported).filter(([name]) => name !== "default");

initSync({ module: readFileSync(`${folder}/engine_bg.wasm`) });
assert.ok(tests.length > 0);
for (const [name, run] of tests) test(name, () => run());
