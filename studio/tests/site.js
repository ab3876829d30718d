// Serves the built site from a sub-path, and opens it in Chromium.

import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { chromium } from "playwright-core";

export const ROOT = join(import.meta.dirname, "../..");
export const DIST = join(ROOT, "studio/dist");
const FOLDER = "/some/folder/";
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

export const example = (name) => readFileSync(join(ROOT, "examples", `${name}.txt`), "utf8");

/** The lines of `outwit solve --json` for a file with these contents. */
export function solveNatively(input, ...flags) {
  const program = process.env.OUTWIT ?? join(ROOT, "target/release/outwit");
  const run = spawnSync(program, ["solve", "-", "--json", ...flags], {
    input,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  if (run.error) throw run.error;
  return run.stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

export async function startSite() {
  const server = createServer(async ({ url }, response) => {
    const name = url.slice(FOLDER.length) || "index.html";
    const contents = url.startsWith(FOLDER) && (await readFile(join(DIST, name)).catch(() => {}));
    response.writeHead(contents ? 200 : 404, {
      "content-type": TYPES[extname(name)] ?? "application/octet-stream",
    });
    response.end(contents || "");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? onPath.find(existsSync),
    args: ["--disable-gpu", "--disable-quic"],
  });
  const stop = () => browser.close().then(() => server.close());
  return { browser, address: `http://127.0.0.1:${server.address().port}${FOLDER}`, stop };
}
