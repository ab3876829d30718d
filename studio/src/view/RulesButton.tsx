import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { editor } from "../workers/queue";
import { Button, Dialog } from "./controls";
import { useCall } from "./hooks";

/** The rules come wrapped for a terminal, and a narrow screen must wrap them anew. */
function Prose({ text }: { text: string }): JSX.Element {
  const [prose = "", legend] = text.split(/^(?=Legend:)/m);
  const paragraphs = prose.trim().split(/\n\n|\n(?= +(?:\d\.|-) )/);
  return (
    <>
      {paragraphs.map((it, nth) => (
        <p key={nth} style={{ "--indent": it.search(/\S/) }}>
          {it}
        </p>
      ))}
      {legend && <pre tabIndex={0}>{legend}</pre>}
    </>
  );
}

function Rules({ puzzle }: { puzzle: string }): JSX.Element {
  const { value, error } = useCall(
    (signal) => editor.call("", "rulesOf", [puzzle], { signal }),
    [puzzle],
  );
  return <div class="rules">{value ? <Prose text={value} /> : error}</div>;
}

export function RulesButton({ puzzle }: { puzzle: string }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button icon="rules" label={`Rules of ${puzzle}`} onClick={() => setOpen(true)}>
        Rules
      </Button>
      {isOpen && (
        <Dialog title="Rules" onClose={() => setOpen(false)}>
          <Rules puzzle={puzzle} />
        </Dialog>
      )}
    </>
  );
}
