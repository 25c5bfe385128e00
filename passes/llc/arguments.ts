// Pieces of llc's command line.

export const MIR_ON_STDIN = ["-x", "mir", "-o", "-", "-"];
export const IR_ON_STDIN = ["-x", "ir", "-o", "-", "-"];

/** A command's own arguments, and those after `--`, which are for llc. */
export function splitLlcArguments(args: readonly string[]): [own: string[], forLlc: string[]] {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  return [args.slice(0, end), args.slice(end + 1)];
}

/** Drops the options whose names match, each with its value, which follows `=` or is the next word. */
export function withoutOptions(args: readonly string[], names: RegExp): string[] {
  const nameOf = (arg: string = ""): string => /^--?([^=]+)/.exec(arg)?.[1] ?? "";
  const takesNext = (arg: string = ""): boolean => names.test(nameOf(arg)) && !arg.includes("=");
  return args.filter((arg, at) => !names.test(nameOf(arg)) && !takesNext(args[at - 1]));
}

const TAKES_VALUE = /^--?(o|x|mtriple|march|mcpu|mattr|run-pass|target-abi|global-isel-abort|(start|stop)-\w+)$/;

/** Turns `-mattr +m` into `-mattr=+m`, for the options that are commonly written so. */
export function withJoinedValues(args: readonly string[]): string[] {
  const takesNext = (at: number): boolean => TAKES_VALUE.test(args[at] ?? "") && at + 1 < args.length;
  return args.flatMap((arg, at) => (takesNext(at - 1) ? [] : takesNext(at) ? `${arg}=${args[at + 1]}` : arg));
}
