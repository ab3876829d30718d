// A frame, as large as fits, with marks over it.

import type { At, Frame } from "#engine";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { drawFrame } from "./draw";

const MAX_CELL = 96;
const SLIDE_TIME = 110;

interface Props {
  frame: Frame;
  label: string;
  /** Whether pieces slide from where the last frame had them. */
  slides?: boolean;
  /** For the element that has exactly the board's size. */
  surface?: JSX.HTMLAttributes<HTMLDivElement>;
  /** SVG, in which a cell has the side 1. */
  children?: ComponentChildren;
}

function between(from: At | null | undefined, to: At | null, part: number): At | null {
  return from && to ? [from[0] + (to[0] - from[0]) * part, from[1] + (to[1] - from[1]) * part] : to;
}

export function Board({ frame, label, slides = false, surface, children }: Props): JSX.Element {
  const [room, canvas] = [useRef<HTMLDivElement>(null), useRef<HTMLCanvasElement>(null)];
  const last = useRef(frame);
  const [[width, height], setRoom] = useState<[number, number]>([0, 0]);
  const cell = Math.min(width / frame.cols, height / frame.rows, MAX_CELL);
  // Whole pixels keep the lines between cells even. A board with too many cells is scaled down.
  const side = Math.max(1, Math.floor(cell * devicePixelRatio));
  const shown = Math.min(cell, side / devicePixelRatio);

  useLayoutEffect(() => {
    const measure = () =>
      room.current && setRoom([room.current.clientWidth, room.current.clientHeight]);
    const observer = new ResizeObserver(measure);
    observer.observe(room.current!);
    measure();
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    const [context, from, began] = [
      canvas.current?.getContext("2d"),
      last.current,
      performance.now(),
    ];
    const isCalm = matchMedia("(prefers-reduced-motion)").matches;
    const moves = slides && from !== frame && frame.tiles.length < 5000 && !isCalm;
    let request = 0;
    const step = () => {
      const part = moves ? Math.min(1, (performance.now() - began) / SLIDE_TIME) : 1;
      const places = frame.pieces.map(([, to], nth) => between(from.pieces[nth]?.[1], to, part));
      if (context && cell > 0) drawFrame(context, frame, side, places);
      if (part < 1) request = requestAnimationFrame(step);
    };
    last.current = frame;
    step();
    return () => cancelAnimationFrame(request);
  }, [frame, side, cell > 0]);

  return (
    <div class="room" ref={room}>
      <div
        class="board"
        role="img"
        aria-label={label}
        style={{ width: shown * frame.cols, height: shown * frame.rows }}
        {...surface}
      >
        <canvas ref={canvas} width={side * frame.cols} height={side * frame.rows} />
        {children && <svg viewBox={`0 0 ${frame.cols} ${frame.rows}`}>{children}</svg>}
      </div>
    </div>
  );
}
