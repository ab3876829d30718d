// What a person does in the studio, in words that the tests can read like a story.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";

const PATIENCE = 60_000;

/** Waits until `read` gives what is expected, or matches it. */
export async function eventually(read, expected) {
  for (const began = Date.now(); ; await setTimeout(25)) {
    try {
      const found = await read();
      return expected instanceof RegExp
        ? assert.match(found, expected)
        : assert.deepEqual(found, expected);
    } catch (error) {
      if (Date.now() - began > PATIENCE) throw error;
    }
  }
}

export class User {
  constructor(page) {
    this.page = page;
  }

  press(name) {
    return this.page.getByRole("button", { name, exact: true }).first().click();
  }

  tab(name) {
    return this.page.getByRole("tab", { name }).click();
  }

  async keys(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async open(contents, name = "mine.txt") {
    await this.page
      .locator("input[type=file]")
      .setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(contents) });
    await this.page.locator(".workspace").waitFor();
  }

  brush(name) {
    return this.page.locator(".palette").getByText(name, { exact: true }).click();
  }

  /** Where a point of the board is on the screen. Whole numbers are the middles of cells. */
  async point([row, col]) {
    const board = this.page.locator(".stage .board");
    const [, , cols, rows] = (await board.locator("> svg").getAttribute("viewBox")).split(" ");
    const { x, y, width, height } = await board.boundingBox();
    return [x + (width * (col + 0.5)) / cols, y + (height * (row + 0.5)) / rows];
  }

  async stroke(first, ...others) {
    const { mouse } = this.page;
    await mouse.move(...(await this.point(first)));
    await mouse.down();
    for (const cell of others) await mouse.move(...(await this.point(cell)));
    await mouse.up();
  }

  async type(text) {
    await this.page.locator(".cm-content").click();
    await this.keys("Control+a");
    await this.page.keyboard.insertText(text);
  }

  rename(name) {
    return this.page.getByLabel("File name").fill(name);
  }

  goHome() {
    return this.page.getByRole("link", { name: "all files" }).click();
  }

  /** What the database has, once this tab has nothing on its way there. The latest is first. */
  async records() {
    await this.page.getByText("Saving…").waitFor({ state: "detached" });
    return this.page.evaluate(async () => {
      const result = (request) =>
        new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      // Opening the database would make it.
      if ((await indexedDB.databases()).length === 0) return [];
      const database = await result(indexedDB.open("outwit-studio"));
      const records = await result(database.transaction("files").objectStore("files").getAll());
      database.close();
      return records.sort((one, other) => other.changed - one.changed);
    });
  }

  /** The text of the file that was saved last. */
  async saved() {
    return (await this.records())[0]?.text;
  }

  async code() {
    return (await this.page.locator(".cm-line").allTextContents()).join("\n");
  }

  chips() {
    return this.page.locator(".levels .chip").allTextContents();
  }

  sees(selector, expected) {
    return eventually(
      async () => (await this.page.locator(selector).allTextContents()).join("\n"),
      expected,
    );
  }

  async download(button) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(button)]);
    return readFileSync(await download.path());
  }
}
