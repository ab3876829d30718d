// The start screen: a level being solved, saved files, and the gallery.

import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import logo from "../logo.svg";
import { EXAMPLES, type Example, KITTEN } from "../state/examples";
import type { SavedFile } from "../state/file";
import { openNew } from "../state/navigation";
import { isPersistent } from "../state/persistence";
import { remove, savedFiles, statusOf } from "../state/storage";
import { editor } from "../workers/queue";
import { Replay } from "./Replay";
import { RulesButton } from "./RulesButton";
import { Thumbnail } from "./board/Thumbnail";
import { Button, Dialog, Empty, Icon } from "./controls";
import { useCall } from "./hooks";
import { count } from "./words";

function Demo(): JSX.Element {
  const { value, error } = useCall(
    (signal) => editor.call(KITTEN.text, "solve", [0, 5], { signal }),
    [],
  );
  const moves = value?.verdict === "solved" ? value.moves : undefined;
  return (
    <figure class="demo">
      {error && <Empty>The solver couldn't start. {error}</Empty>}
      {moves && <Replay text={KITTEN.text} level={0} moves={moves} loops />}
      {moves && (
        <figcaption>
          <Icon name="solved" /> Solved in {count(moves.length, "move")}, the fewest possible
        </figcaption>
      )}
    </figure>
  );
}

function Openers(): JSX.Element {
  const [picker, pasted] = [useRef<HTMLInputElement>(null), useRef<HTMLTextAreaElement>(null)];
  const [isPasting, setPasting] = useState(false);
  const pick = ({ currentTarget: input }: JSX.TargetedEvent<HTMLInputElement>) => {
    for (const picked of input.files ?? []) void openNew(picked, picked.name);
    input.value = "";
  };
  return (
    <div class="row">
      <a class="button primary" href={`#example=${KITTEN.puzzle}`}>
        Edit this level
      </a>
      <Button icon="open" onClick={() => picker.current?.click()}>
        Open a file
      </Button>
      <Button icon="copy" onClick={() => setPasting(true)}>
        Paste
      </Button>
      <input type="file" ref={picker} onChange={pick} hidden />
      {isPasting && (
        <Dialog title="Paste a level or a game" onClose={() => setPasting(false)}>
          <textarea
            ref={pasted}
            aria-label="Text of the file"
            rows={12}
            spellcheck={false}
            autofocus
          />
          <Button
            isPrimary
            onClick={() => openNew(new Blob([pasted.current!.value]), "pasted.txt")}
          >
            Open
          </Button>
        </Dialog>
      )}
    </div>
  );
}

function Saved({ file }: { file: SavedFile }): JSX.Element {
  const { id, name, text, changed } = file;
  const when = new Date(changed).toLocaleString(undefined, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  return (
    <li>
      <a href={`#file=${id}`}>
        <Thumbnail text={text} level={0} version={String(changed)} />
        <span>
          <strong>{name}</strong>
          <small>{statusOf(id) === "refused" ? "Not saved" : when}</small>
        </span>
      </a>
      <Button
        icon="delete"
        label={`Delete ${name}`}
        onClick={() => confirm(`Delete “${name}” for good?`) && remove(file)}
      />
    </li>
  );
}

function Card({ puzzle, name, about, text, cover = 0 }: Example): JSX.Element {
  return (
    <li>
      <a href={`#example=${puzzle}`}>
        <Thumbnail text={text} level={cover} version={puzzle} isEager />
        <h3>{name}</h3>
        <p>{about}</p>
      </a>
      <RulesButton puzzle={puzzle} />
    </li>
  );
}

export function Home(): JSX.Element {
  return (
    <main class="home">
      <p class="brand">
        <img src={logo} alt="" /> outwit <span>studio</span>
      </p>
      <section class="hero">
        <div>
          <h1>Paint a puzzle. Know at once if it can be won.</h1>
          <p>
            After each stroke, an exact solver finds the shortest solution or proves that there is
            none. It shows what a level doesn't need, and makes harder ones.
          </p>
          <Openers />
          <small>
            Or drop a file here. It all runs in your browser, and nothing is sent anywhere.
          </small>
        </div>
        <Demo />
      </section>
      {savedFiles.value.length > 0 && (
        <section>
          <h2>Your files</h2>
          <ul class="saved">
            {savedFiles.value.map((it) => (
              <Saved key={it.id} file={it} />
            ))}
          </ul>
          {!isPersistent.value && (
            <p class="muted eviction">
              This browser hasn't promised to keep these files. It may delete them when it is short
              of space, or if you stay away for a week. Download those that matter.
            </p>
          )}
        </section>
      )}
      <section>
        <h2>Start from an example</h2>
        <ul class="gallery">
          {EXAMPLES.map((it) => (
            <Card key={it.puzzle} {...it} />
          ))}
        </ul>
      </section>
    </main>
  );
}
