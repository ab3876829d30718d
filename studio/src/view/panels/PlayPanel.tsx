// Playing the selected level, with undo, hints, and a warning once it can't be won.

import type { Advice, Position } from "#engine";
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { level, text } from "../../state/document";
import { WorkerQueue, editor, messageOf } from "../../workers/queue";
import { Board } from "../board/Board";
import { Arrow, Marks } from "../board/marks";
import { Button, Empty, Icon, type IconName } from "../controls";
import { useCall, useFrames, useKeys } from "../hooks";
import { MOVE_NAMES, count } from "../words";

const ADVICE_SECONDS = 10;
/** In CSS pixels. */
const SWIPE = 24;
const KEYS: Record<string, string> = {
  arrowup: "U",
  arrowdown: "D",
  arrowleft: "L",
  arrowright: "R",
  w: "U",
  s: "D",
  a: "L",
  d: "R",
  x: "X",
  ".": "W",
};
const STEPS: Record<string, [IconName, number]> = {
  L: ["left", 270],
  U: ["up", 0],
  D: ["down", 180],
  R: ["right", 90],
};

const adviser = new WorkerQueue();

interface Game {
  /** The moves since the start, now and before each undo. So a restart can be undone too. */
  history: string[];
  position?: Position;
  error?: string;
}

/** Keys come faster than the engine answers, so each change waits for the one before. */
function useGame(
  source: string,
  at: number,
): [Game, (change: (history: string[]) => string[]) => void] {
  const [game, setGame] = useState<Game>({ history: [""] });
  const latest = useRef(Promise.resolve(game));
  const request = (change: (history: string[]) => string[]) => {
    const next = async (before: Game): Promise<Game> => {
      const history = change(before.history);
      if (history === before.history && before.position) return before;
      const position = await editor.call(source, "position", [at, history.at(-1)!]);
      const isStep = history.length > before.history.length && !position.illegal;
      const frames = isStep ? position.frames : position.frames.slice(-1);
      return {
        history: position.illegal ? before.history : history,
        position: { ...position, frames },
      };
    };
    latest.current = latest.current.then((before) =>
      next(before).catch((error) => ({ ...before, error: messageOf(error) })),
    );
    void latest.current.then(setGame);
  };
  useEffect(() => request((history) => history), []);
  return [game, request];
}

function status(
  { history, position, error }: Game,
  advice?: Advice,
): [IconName | undefined, string] {
  const moves = count(history.at(-1)!.length, "move");
  if (error) return ["error", error];
  if (position?.won) return ["solved", `Won in ${moves}!`];
  if (position?.lost) return ["unsolvable", `Lost: ${position.lost}.`];
  if (advice?.kind === "unwinnable")
    return [
      "unsolvable",
      history.at(-1) ? "This can't be won any more. Undo or restart." : "This level can't be won.",
    ];
  if (advice?.kind === "move")
    return [
      "hint",
      `${MOVE_NAMES[advice.letter]}. That wins in ${count(advice.remaining, "move")}${advice.shortest ? "" : ", or perhaps fewer"}.`,
    ];
  if (advice?.kind === "take") return ["hint", "Take the marked cell next."];
  if (advice) return ["unknown", "No hint was found in time."];
  return [undefined, position?.illegal ? `${moves}. Not that way: ${position.illegal}.` : moves];
}

export function PlayPanel(): JSX.Element | null {
  const [source, at] = [text.value ?? "", level.value];
  const [game, request] = useGame(source, at);
  const [moves, { position }] = [game.history.at(-1)!, game];
  const [frame] = useFrames(position?.frames);
  const [hintedAt, setHintedAt] = useState<string>();
  const isOn = !!position && !position.won && !position.lost;
  const wantsHint = isOn && hintedAt === moves;
  const advice = useCall(
    async (signal): Promise<Advice | undefined> => {
      if (wantsHint) return adviser.call(source, "hint", [at, moves, ADVICE_SECONDS], { signal });
      const isLost =
        isOn &&
        (await adviser.call(source, "isUnwinnable", [at, moves, ADVICE_SECONDS], { signal }));
      return isLost ? { kind: "unwinnable" } : undefined;
    },
    [moves, isOn, wantsHint],
  );
  const touch = useRef<[number, number]>();

  const move = (letter: string) => request((history) => [...history, history.at(-1)! + letter]);
  const undo = () => request((history) => (history.length > 1 ? history.slice(0, -1) : history));
  const restart = () => request((history) => (history.at(-1) ? [...history, ""] : history));
  const hint = () => request((history) => (setHintedAt(history.at(-1)), history));
  const others = [...(position?.letters ?? "")].filter((letter) => !STEPS[letter]);

  useKeys(({ key, ctrlKey, metaKey, altKey, target }) => {
    const isOnButton = target instanceof Element && target.closest("button, a");
    const letter = key === " " && !isOnButton ? others[0] : KEYS[key.toLowerCase()];
    const action = letter
      ? () => move(letter)
      : { z: undo, u: undo, backspace: undo, r: restart, h: hint }[key.toLowerCase()];
    if (!action || ctrlKey || metaKey || altKey) return false;
    action();
    return true;
  });

  function swipe({ clientX, clientY }: PointerEvent): void {
    const [x, y] = touch.current
      ? [clientX - touch.current[0], clientY - touch.current[1]]
      : [0, 0];
    if (Math.hypot(x, y) < SWIPE) return;
    touch.current = undefined;
    move(Math.abs(x) > Math.abs(y) ? (x > 0 ? "R" : "L") : y > 0 ? "D" : "U");
  }

  if (!frame) return game.error ? <Empty>{game.error}</Empty> : null;
  const shown = advice.isFresh ? advice.value : undefined;
  const [kind, words] =
    wantsHint && !shown ? (["searching", "Looking for a hint…"] as const) : status(game, shown);
  const [player, step] = [
    frame.pieces[0]?.[1],
    shown?.kind === "move" ? STEPS[shown.letter] : undefined,
  ];
  return (
    <>
      <p class={`outcome ${kind ?? ""}`} role="status">
        {kind && <Icon name={kind} />} <strong>{words}</strong>{" "}
        <span class="muted">{frame.status}</span>
      </p>
      <div
        class="stage swipes"
        onPointerDown={(event) => (touch.current = [event.clientX, event.clientY])}
        onPointerMove={swipe}
        onPointerUp={() => (touch.current = undefined)}
        onPointerLeave={() => (touch.current = undefined)}
      >
        <Board frame={frame} label={`The position after ${count(moves.length, "move")}`} slides>
          {player && step && <Arrow from={player} degrees={step[1]} />}
          {shown?.kind === "take" && <Marks kind="focus" cells={[shown.at]} />}
        </Board>
      </div>
      <p class="help">
        Swipe to move.{" "}
        <span class="keys">
          Or use the arrows or WASD{others[0] && `, and Space for ${MOVE_NAMES[others[0]]}`}. Z
          undoes, R restarts and H hints.
        </span>
      </p>
      <div class="settings">
        <div class="row">
          {Object.entries(STEPS).map(([letter, [icon]]) => (
            <Button
              key={letter}
              icon={icon}
              label={MOVE_NAMES[letter]}
              onClick={() => move(letter)}
            />
          ))}
          {others.map((letter) => (
            <Button key={letter} onClick={() => move(letter)}>
              {MOVE_NAMES[letter]}
            </Button>
          ))}
        </div>
        <div class="row">
          <Button icon="undo" label="Undo move" isOff={game.history.length === 1} onClick={undo}>
            Undo
          </Button>
          <Button icon="restart" isOff={moves === ""} onClick={restart}>
            Restart
          </Button>
          <Button icon="hint" isOff={!isOn} onClick={hint}>
            Hint
          </Button>
        </div>
      </div>
    </>
  );
}
