// A small picture of a level, which is fetched only once it is scrolled to.

import type { Frame } from "#engine";
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { editor } from "../../workers/queue";
import { useCall } from "../hooks";
import { Board } from "./Board";

interface Props {
  text: string;
  level: number;
  /** The picture is fetched again only if this changes, and not while it is missing. */
  version: string | undefined;
  /** Whether it is fetched even while it is out of view. */
  isEager?: boolean;
}

export function Thumbnail({ text, level, version, isEager }: Props): JSX.Element {
  const [element, [isSeen, setSeen]] = [useRef<HTMLDivElement>(null), useState(false)];
  const drawn = useRef<{ version: string; frame: Frame }>();
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => setSeen(entries.at(-1)!.isIntersecting));
    observer.observe(element.current!);
    return () => observer.disconnect();
  }, []);
  useCall(
    async (signal) => {
      if (!(isSeen || isEager) || version === undefined || version === drawn.current?.version)
        return;
      const frame = await editor.call(text, "board", [level], { signal }).catch(() => undefined);
      if (!signal.aborted) drawn.current = frame && { version, frame };
    },
    [isSeen, version],
  );
  return (
    <div class="thumbnail" ref={element} aria-hidden="true">
      {drawn.current && <Board frame={drawn.current.frame} label="" />}
    </div>
  );
}
