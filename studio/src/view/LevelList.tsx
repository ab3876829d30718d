// The levels of the file, each with its verdict, and the buttons that add, move and delete one.

import type { Heading } from "#engine";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { edit, isRead, level, levels, text, wantedLevel } from "../state/document";
import { Chip } from "./Chip";
import { Thumbnail } from "./board/Thumbnail";
import { Button } from "./controls";
import { useMedia } from "./hooks";

/** Only the levels within this many of those in view are in the page, since a file has thousands. */
const NEAR = 30;

function Item({
  heading,
  index,
  hasTitle,
}: {
  heading: Heading;
  index: number;
  hasTitle: boolean;
}): JSX.Element {
  const isSelected = index === level.value;
  return (
    <li
      id={`level-${index}`}
      role="option"
      aria-selected={isSelected}
      aria-posinset={index + 1}
      aria-setsize={levels.value.length}
      style={{ "--index": index }}
      onClick={() => (wantedLevel.value = index)}
    >
      <Thumbnail
        text={text.value ?? ""}
        level={index}
        version={isRead.value ? heading.key : undefined}
      />
      <strong>
        {hasTitle && heading.title ? `${index + 1}. ${heading.title}` : `Level ${index + 1}`}
      </strong>
      <Chip heading={heading} isSelected={isSelected} />
    </li>
  );
}

export function LevelList(): JSX.Element {
  const [list, [firstInView, setFirstInView]] = [useRef<HTMLUListElement>(null), useState(0)];
  const [all, at, isStrip] = [levels.value, level.value, useMedia("(width < 46rem)")];
  // The levels of a game all have its title.
  const hasTitles = useMemo(
    () => all.length === 1 || all.some((it) => it.title !== all[0]?.title),
    [all],
  );
  const shown = [...all.keys()].filter(
    (index) => index === at || Math.abs(index - firstInView) <= NEAR,
  );

  useLayoutEffect(() => {
    list.current
      ?.querySelector("[aria-selected=true]")
      ?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [at, all.length]);

  function scroll({ currentTarget: it }: JSX.TargetedEvent<HTMLElement>): void {
    const part = isStrip ? it.scrollLeft / it.scrollWidth : it.scrollTop / it.scrollHeight;
    setFirstInView(Math.round(part * all.length));
  }

  function type(event: KeyboardEvent): void {
    const to = {
      ArrowUp: at - 1,
      ArrowLeft: at - 1,
      ArrowDown: at + 1,
      ArrowRight: at + 1,
      Home: 0,
      End: all.length,
    }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    wantedLevel.value = Math.max(0, Math.min(to, all.length - 1));
  }

  const swap = { kind: "swapWithNext" } as const;
  return (
    <nav class="levels" aria-label="Levels">
      <div class="scroller" onScroll={scroll}>
        <ul
          ref={list}
          role="listbox"
          aria-label="Levels"
          aria-activedescendant={`level-${at}`}
          tabIndex={0}
          style={{ "--count": all.length }}
          onKeyDown={type}
        >
          {shown.map((index) => (
            <Item key={index} heading={all[index]!} index={index} hasTitle={hasTitles} />
          ))}
        </ul>
      </div>
      <div class="row" role="group" aria-label="Change the list">
        <Button
          icon="add"
          label="Add a level"
          onClick={() => edit({ kind: "add" }, { select: at + 1 })}
        />
        <Button
          icon="copy"
          label="Copy the level"
          onClick={() => edit({ kind: "copy" }, { select: at + 1 })}
        />
        <Button
          icon={isStrip ? "left" : "up"}
          label="Move the level earlier"
          isOff={at === 0}
          onClick={() => edit(swap, { at: at - 1, select: at - 1 })}
        />
        <Button
          icon={isStrip ? "right" : "down"}
          label="Move the level later"
          isOff={at >= all.length - 1}
          onClick={() => edit(swap, { select: at + 1 })}
        />
        <Button
          icon="delete"
          label="Delete the level"
          isOff={all.length <= 1}
          onClick={() => edit({ kind: "delete" })}
        />
      </div>
    </nav>
  );
}
