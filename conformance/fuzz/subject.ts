// What the fuzzer's subjects share.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { InputError, render } from "../../support/diagnostics.ts";
import { packagePath } from "../../support/package.ts";

export interface Seed {
  readonly text: string;
  /** Handed to `attempt` unchanged. */
  readonly setting?: readonly string[];
}

export interface Subject {
  /** Its part of the inputs, which is smaller the more an input costs. */
  readonly share: number;
  /** Keeps to changes that often leave the input valid. */
  readonly gentle?: boolean;
  /** Tokens that no seed need have. */
  readonly words?: readonly string[];
  seeds(corpus: readonly string[]): Seed[] | Promise<Seed[]>;
  /** Whether the text is accepted. An InputError refuses it too. */
  attempt(text: string, setting: readonly string[]): boolean | Promise<boolean>;
}

/** The paragraphs of a file in seeds/. */
export function ownSeeds(name: string): Seed[] {
  const text = readFileSync(packagePath(`conformance/fuzz/seeds/${name}`), "utf8");
  return text.split(/(?<=\n)\n/).map((paragraph) => ({ text: paragraph }));
}

export function textsIn(folders: readonly string[], suffix: string): string[] {
  return folders.flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((name) => name.endsWith(suffix))
      .sort()
      .map((name) => readFileSync(join(folder, name), "utf8")),
  );
}

type Rewrite = (text: string) => string;

/** Throws unless `reprint` takes the text and gives it back. */
export function checkRoundTrip(printed: string, reprint: Rewrite, normalize: Rewrite = String): void {
  let problem: string | undefined;
  try {
    const [lines, again] = [printed, reprint(printed)].map((text) => normalize(text).split("\n"));
    const at = [...lines, undefined].findIndex((line, index) => line !== again[index]);
    if (at >= 0) problem = `'${lines[at]}' became '${again[at]}'`;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    problem = render(error.diagnostic);
  }
  if (problem) throw new Error(`what was printed does not read back: ${problem}`);
}
