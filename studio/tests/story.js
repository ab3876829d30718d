// Tests that drive the built site, all in one browser.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startSite } from "./site.js";
import { User } from "./user.js";

export const site = await startSite();
after(site.stop);

/** A test in a browser profile of its own, which fails on any error or outside request. */
export function story(name, run, { init, hash = "", ...options } = {}) {
  test(name, async (it) => {
    const context = await site.browser.newContext({
      viewport: { width: 1400, height: 900 },
      ...options,
    });
    const problems = [];
    it.after(() => context.close());
    context.setDefaultTimeout(60_000);
    context.on("weberror", (event) => problems.push(event.error().message));
    context.on("console", (message) => problems.push(message.text()));
    context.on(
      "request",
      (request) => request.url().startsWith(site.address) || problems.push(request.url()),
    );
    if (init) await context.addInitScript(init);
    const visit = async (address = site.address) => {
      const user = new User(await context.newPage());
      await user.page.goto(address);
      return user;
    };
    await run(await visit(site.address + hash), visit);
    assert.deepEqual(
      problems.filter((problem) => !problem.includes("on purpose")),
      [],
    );
  });
}
