// Colours for the text. They are only a reading aid: the engine decides what the text means.

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";

const SECTION = /^(objects|legend|sounds|collisionlayers|rules|winconditions|levels)\s*$/i;
const GAME_WORD =
  /^(title|author|message|late|rigid|random|no|all|some|any|on|and|or|again|cancel|win)\b/i;

const levelFile = StreamLanguage.define({
  token(stream) {
    if (stream.sol() && stream.match(/^\s*;.*/)) return "comment";
    if (stream.sol() && stream.match(/^===+\s*$/)) return "comment";
    if (stream.sol() && stream.match(/^\s*[a-z][\w-]+\s*:/i)) return "keyword";
    stream.skipToEnd();
    return null;
  },
});

const game = StreamLanguage.define({
  startState: () => ({ depth: 0 }),
  token(stream, comment) {
    if (stream.eat("(")) comment.depth++;
    else if (comment.depth > 0) comment.depth -= Number(stream.next() === ")");
    else if (!(stream.sol() && stream.match(/^=+\s*$/))) {
      if (stream.sol() && stream.match(SECTION)) return "heading";
      if (stream.match(GAME_WORD) || stream.match(/^(->|[[\]|])/)) return "keyword";
      if (!stream.match(/^\w+/)) stream.next();
      return null;
    }
    return "comment";
  },
});

const style = HighlightStyle.define([
  { tag: tags.comment, color: "var(--muted)" },
  { tag: tags.keyword, color: "var(--accent)" },
  { tag: tags.heading, fontWeight: "bold" },
]);

export function highlighting(isGame: boolean): Extension {
  return [isGame ? game : levelFile, syntaxHighlighting(style)];
}
