// How much is printed. lit's short options are names for settings of its long ones.
import type { Release } from "../../passes/target/releases.ts";
import { suiteHas } from "../release.ts";

export const LEVELS = ["off", "failed", "all"] as const;
export type Level = (typeof LEVELS)[number];

export interface Display {
  /** The tests that get a line as they end. */
  readonly results: Level;
  /** Of those, the ones whose commands and output are shown. */
  readonly output: Level;
}

const SETTINGS: Readonly<Record<string, Partial<Display>>> = {
  v: { output: "failed" },
  s: { results: "failed" },
  a: { output: "all" },
  q: { results: "failed", output: "off" },
};
const SHORT_NAMES: Readonly<Record<string, string>> = {
  verbose: "v",
  vv: "v",
  "echo-all-commands": "v",
  succinct: "s",
  "show-all": "a",
  quiet: "q",
};
const LONG_OPTIONS: Readonly<Record<string, keyof Display>> = {
  "test-output": "output",
  "print-result-after": "results",
};

/** One option: the short name of a flag, or what a long one sets. */
export type DisplayOption = string | Partial<Display>;

/** In their order, which the parsed options do not keep. The arguments have been checked. */
export function displayOptionsIn(args: readonly string[]): DisplayOption[] {
  return args.flatMap((arg, index): DisplayOption[] => {
    const [, name = "", value = args[index + 1]] = /^--?([\w-]+)(?:=(.*))?$/.exec(arg) ?? [];
    if (Object.hasOwn(LONG_OPTIONS, name)) return [{ [LONG_OPTIONS[name]]: value }];
    const short = Object.hasOwn(SHORT_NAMES, name) ? SHORT_NAMES[name] : name;
    return Object.hasOwn(SETTINGS, short) && !/=(?:0|false)$/i.test(arg) ? [short] : [];
  });
}

/** The later setting wins, and drags the other along: output is shown only with a result. */
function withSetting(old: Display, setting: Partial<Display>): Display {
  const { results, output } = { ...old, ...setting };
  if (LEVELS.indexOf(output) <= LEVELS.indexOf(results)) return { results, output };
  return setting.output ? { results: output, output } : { results, output: results };
}

export function displayOf(options: readonly DisplayOption[], release: Release | undefined): Display {
  const isOrdered = suiteHas(release, "outputLevels");
  // Where the order of the flags does not count, each wins over those before it in the table.
  const flagsFirst = [
    ...Object.keys(SETTINGS).filter((flag) => options.includes(flag)),
    ...options.filter((each) => typeof each !== "string"),
  ];
  const settings = (isOrdered ? options : flagsFirst).map((each): Partial<Display> => {
    if (typeof each !== "string") return each;
    return each === "q" && !isOrdered ? { results: "off" } : SETTINGS[each];
  });
  return settings.reduce(withSetting, { results: "all", output: "off" });
}

export function isShown(level: Level, isFailure: boolean): boolean {
  return level === "all" || (level === "failed" && isFailure);
}
