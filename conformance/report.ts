// Prints each check's results, and holds them against what is recorded.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createPatch } from "diff";

export interface Result {
  readonly name: string;
  /** Absent if all is well. */
  readonly problem?: string;
}

export interface RecordFile {
  readonly path: string;
  /** With `passes`, only what is listed must agree. With `differences`, all but what is listed must. */
  readonly lists: "passes" | "differences";
}

const SHOWN_LINES = 60;
const SEPARATOR = " :: ";

export function compared(name: string, llvm: string, mirlit: string): Result {
  if (llvm === mirlit) return { name };
  const patch = createPatch(name, `${llvm}\n`, `${mirlit}\n`, "LLVM", "mirlit", { context: 1, maxEditLength: 1000 });
  return { name, problem: patch?.slice(patch.indexOf("--- ")) ?? "the outputs have little in common" };
}

export class Report {
  readonly #shown: number;
  readonly #file?: RecordFile;
  readonly #recorded = new Set<string>();
  /** Each key that was compared, and whether it agreed. */
  readonly #agreed = new Map<string, boolean>();

  constructor(shown: number, file?: RecordFile) {
    this.#shown = shown;
    this.#file = file;
    if (file && existsSync(file.path)) this.#recorded = new Set(readFileSync(file.path, "utf8").match(/.+/g));
  }

  /** The names that are recorded in a group. */
  recordedIn(group: string): string[] {
    const prefix = group + SEPARATOR;
    return [...this.#recorded].filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length));
  }

  add(group: string, given: readonly Result[], remark: string = ""): void {
    const keyOf = ({ name }: Result): string => group + SEPARATOR + name;
    const results = given.length > 0 ? given : [{ name: "(all)", problem: "nothing was compared" }];
    for (const result of results) this.#agreed.set(keyOf(result), result.problem === undefined);
    const failed = results.filter(({ problem }) => problem !== undefined);
    const unknown = failed.filter((result) => this.#mustAgree(keyOf(result)));
    const known = failed.length > unknown.length ? `, ${failed.length - unknown.length} known not to` : "";
    console.log(`${group}: ${results.length - failed.length} of ${given.length} agree${known}. ${remark}`.trimEnd());
    for (const [index, { name, problem = "" }] of unknown.entries()) {
      const lines = index < this.#shown ? problem.trimEnd().split("\n").slice(0, SHOWN_LINES) : [];
      console.log([`FAIL: ${name}`, ...lines].join("\n    "));
    }
  }

  /** Prints the verdict, and returns whether the check passed. */
  finish(): boolean {
    const decisive = [...this.#agreed].filter(([key]) => this.#mustAgree(key));
    const failures = decisive.filter(([, agrees]) => !agrees).length;
    const gains = [...this.#agreed].filter(([key, agrees]) => agrees && !this.#mustAgree(key)).length;
    if (gains > 0) console.log(`${gains} more agree than are recorded. Record them with --update.`);
    if (decisive.length === 0) console.log("FAILED: nothing was compared that has to agree.");
    else if (failures > 0) console.log(`FAILED: ${failures} should agree and do not.`);
    return decisive.length > 0 && failures === 0;
  }

  /** Records this run. What it did not compare keeps its record. */
  update({ path, lists }: RecordFile): void {
    for (const [key, agrees] of this.#agreed) {
      if (agrees === (lists === "passes")) this.#recorded.add(key);
      else this.#recorded.delete(key);
    }
    writeFileSync(
      path,
      Array.from(this.#recorded, (key) => `${key}\n`)
        .sort()
        .join(""),
    );
    console.log(`${path} lists ${this.#recorded.size} ${lists}.`);
  }

  #mustAgree(key: string): boolean {
    return this.#recorded.has(key) === (this.#file?.lists === "passes");
  }
}
