export function count(number: number, noun: string): string {
  const plural = number === 1 ? "" : noun.endsWith("sh") ? "es" : "s";
  return `${number.toLocaleString("en")} ${noun}${plural}`;
}

export const MOVE_NAMES: Record<string, string> = {
  U: "Up",
  D: "Down",
  L: "Left",
  R: "Right",
  W: "Wait",
  X: "Action",
};
