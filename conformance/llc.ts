// Sends many functions through an llc, so that one which crashes it does not hide the others.
import { type Finished, run } from "./run.ts";

export interface MirModule {
  /** The IR document, or nothing. */
  readonly ir: string;
  /** Each function's document, by its name. */
  readonly functions: ReadonlyMap<string, string>;
}

export function splitMir(text: string): MirModule {
  const functions = new Map<string, string>();
  let ir = "";
  for (const document of text.split(/^(?=---)/m)) {
    const name = /^name: *'?([^\s']+)/m.exec(document)?.[1];
    if (/^--- *\|/.test(document)) ir = document;
    else if (name) functions.set(name, document);
  }
  return { ir, functions };
}

export const gaveUp = (document: string): boolean => /^failedISel: +true/m.test(document);

/** llc crashes on a function of the IR that has no MIR, so those left out get a stand-in that passes skip. */
export function withOnly({ ir, functions }: MirModule, names: readonly string[]): string {
  const wanted = new Set(names);
  const standIn = (name: string): string => ir && `---\nname: '${name}'\nfailedISel: true\nbody: |\n  bb.0:\n...\n`;
  return ir + Array.from(functions, ([name, document]) => (wanted.has(name) ? document : standIn(name))).join("");
}

export interface Batch extends Finished {
  readonly names: readonly string[];
}

/** Runs llc on `textOf(names)`, and again on parts of it until each failing batch holds one function. */
export function* isolateFailures(
  llc: readonly string[],
  names: readonly string[],
  textOf: (names: readonly string[]) => string,
  cpuSeconds: number,
): Generator<Batch> {
  const pending = [names];
  for (const batch of pending) {
    if (batch.length === 0) continue;
    const finished = run(llc, { input: textOf(batch), cpuSeconds });
    const blamed = /(?<=on function '@"?)[^'"]+|(?<=^- function: +)\S+/m.exec(finished.stderr)?.[0] ?? "";
    if (finished.status === 0 || batch.length === 1) yield { ...finished, names: batch };
    else if (batch.includes(blamed)) {
      yield { ...finished, names: [blamed] };
      pending.push(batch.filter((name) => name !== blamed));
    } else pending.push(batch.slice(0, batch.length >> 1), batch.slice(batch.length >> 1));
  }
}
