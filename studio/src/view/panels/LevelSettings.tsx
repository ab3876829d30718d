// The selected level's size, its rule options, and the number under the cursor.

import type { At, Frame, Rule, Tools } from "#engine";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { edit } from "../../state/document";
import { Button } from "../controls";

interface FieldProps {
  label: string;
  value: string;
  placeholder?: string;
  isNumber?: boolean;
  onCommit: (typed: string) => Promise<boolean>;
}

/** What is typed counts once it is entered, and goes back if it is refused. */
function Field({ label, value, placeholder, isNumber, onCommit }: FieldProps): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const reset = () => void (input.current && (input.current.value = value));
  useLayoutEffect(reset, [value, label]);
  const commit = async () => (await onCommit(input.current!.value.trim())) || reset();
  return (
    <input
      ref={input}
      aria-label={label}
      placeholder={placeholder}
      inputMode={isNumber ? "numeric" : "text"}
      onChange={() => void commit()}
    />
  );
}

function Stepper({
  name,
  value,
  onSet,
}: {
  name: string;
  value: number;
  onSet: (to: number) => Promise<boolean>;
}): JSX.Element {
  // Zero is refused with a reason, and so is anything else that is no size.
  const size = (typed: string) => (/^\d{1,6}$/.test(typed) ? Number(typed) : 0);
  return (
    <div class="setting stepper">
      <span>{name}</span>
      <Button
        icon="less"
        label={`${name}: one less`}
        isOff={value <= 1}
        onClick={() => onSet(value - 1)}
      />
      <Field label={name} value={String(value)} isNumber onCommit={(typed) => onSet(size(typed))} />
      <Button icon="add" label={`${name}: one more`} onClick={() => onSet(value + 1)} />
    </div>
  );
}

function Option({ name, about, value, choices, values }: Rule): JSX.Element {
  const set = (to: string) => edit({ kind: "rule", name, value: to });
  return (
    <label class="setting" title={`${about} (${values})`}>
      <span>{name}</span>
      {choices.length === 0 ? (
        <Field label={name} value={value} placeholder="as written" onCommit={set} />
      ) : (
        <select
          aria-label={name}
          value={value}
          onChange={(event) => void set(event.currentTarget.value)}
        >
          {choices.map((choice) => (
            <option key={choice}>{choice}</option>
          ))}
        </select>
      )}
    </label>
  );
}

export function LevelSettings({
  frame,
  tools,
  cursor,
}: {
  frame: Frame;
  tools: Tools;
  cursor: At;
}): JSX.Element {
  const resize = (rows: number, cols: number) => edit({ kind: "resize", rows, cols });
  const [, digits = "0"] = frame.numbers.find(([at]) => String(at) === String(cursor)) ?? [];
  const strength = `Strength at ${cursor[0] + 1},${cursor[1] + 1}`;
  return (
    <div class="settings">
      {tools.hasNumbers && (
        <label class="setting">
          <span>{strength}</span>
          <Field
            label={strength}
            value={digits}
            isNumber
            onCommit={(typed) => edit({ kind: "number", at: cursor, digits: typed || "0" })}
          />
        </label>
      )}
      {tools.mustBeSquare ? (
        <Stepper name="Side" value={frame.rows} onSet={(side) => resize(side, side)} />
      ) : (
        <>
          <Stepper name="Rows" value={frame.rows} onSet={(rows) => resize(rows, frame.cols)} />
          <Stepper name="Columns" value={frame.cols} onSet={(cols) => resize(frame.rows, cols)} />
        </>
      )}
      {tools.rules.map((rule) => (
        <Option key={rule.name} {...rule} />
      ))}
    </div>
  );
}
