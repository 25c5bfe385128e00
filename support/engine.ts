// V8's flags. Stored bytecode is refused under other flags than it was made with, so all are set through here.
import { getBuiltinModule, versions } from "node:process";

/** As it is wanted, and as it is by default. */
type Flag = readonly [wanted: string, usual: string];

export const turnedOn = (name: string): Flag => [`--${name}`, `--no-${name}`];
export const turnedOff = (name: string): Flag => [`--no-${name}`, `--${name}`];
export const setTo = (name: string, wanted: number, usual: number): Flag => [
  `--${name}=${wanted}`,
  `--${name}=${usual}`,
];

export const LARGE_YOUNG_GENERATION = setTo("semi-space-growth-factor", 32, 2);

/** How much bytecode a function runs before V8 considers optimising it. */
export const interruptBudget = (wanted: number): Flag => setTo("interrupt-budget", wanted, 67584);

const inForce = new Set<readonly Flag[]>();

function apply(side: 0 | 1): void {
  const flags = [...inForce].flatMap((group) => group.map((flag) => flag[side]));
  // Loaded late, since it takes a tenth as long as Node's own start.
  if (flags.length > 0) getBuiltinModule("node:v8").setFlagsFromString(flags.join(" "));
}

export function withUsualFlags<Result>(work: () => Result): Result {
  apply(1);
  try {
    return work();
  } finally {
    apply(0);
  }
}

/** Returns what undoes it. */
export function setFlags(flags: readonly Flag[]): () => void {
  if (!inForce.has(flags)) withUsualFlags(() => inForce.add(flags));
  return () => void withUsualFlags(() => inForce.delete(flags));
}

/** For flags that only save time. They were chosen by measuring Node 20, so other versions keep their defaults. */
export function tune(flags: readonly Flag[]): () => void {
  return setFlags(versions.node.startsWith("20.") ? flags : []);
}
