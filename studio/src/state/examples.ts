// The gallery: the repository's own examples.

import colonizers from "../../../examples/colonizers.txt?raw";
import fishy from "../../../examples/fishy.txt?raw";
import kitten from "../../../examples/kitten.txt?raw";
import maze from "../../../examples/maze.txt?raw";
import puzzlescript from "../../../examples/puzzlescript/ford.txt?raw";
import sokoban from "../../../examples/sokoban.txt?raw";

export interface Example {
  puzzle: string;
  name: string;
  about: string;
  text: string;
  /** The level on its card. */
  cover?: number;
}

export const KITTEN: Example = {
  puzzle: "kitten",
  name: "Kitten rescue",
  about: "Lead the cat to the kitten. The dog is twice as fast, but never goes round a wall.",
  text: kitten,
};

export const EXAMPLES: Example[] = [
  KITTEN,
  {
    puzzle: "fishy",
    name: "Fishy Study",
    about: "Steer Conway's Life to a target, with an urchin that empties one cell a day.",
    text: fishy,
  },
  {
    puzzle: "colonizers",
    name: "Space Colonizers",
    about: "Absorb weaker enemies until you are strong enough to take the mine.",
    text: colonizers,
  },
  {
    puzzle: "maze",
    name: "Chase maze",
    about: "Lure chasers behind thin walls and reach the exit, past traps, keys and gates.",
    text: maze,
  },
  {
    puzzle: "puzzlescript",
    name: "PuzzleScript",
    about: "Your own game, with its own objects and rules. In this one, crates make bridges.",
    text: puzzlescript,
    cover: 3,
  },
  {
    puzzle: "sokoban",
    name: "Sokoban",
    about: "Push every box onto a goal. Whole collections open as they are.",
    text: sokoban,
  },
];
