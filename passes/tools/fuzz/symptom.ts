// How a pass fails, and what tells one such failure from another.

import type { FunctionResult } from "../../llc/batches.ts";
import { type Pipeline, THE_REST } from "./pipelines.ts";
import type { Sample } from "./sample.ts";

export interface Symptom {
  /** A fallback is a failure only under `-global-isel-abort=1`. */
  readonly kind: "crash" | "hang" | "verifier-error" | "miscompile" | "fallback";
  readonly pass: string;
  /** Where it happens, if that shows: it stays the same while the function is reduced, and tells faults apart. */
  readonly site: string;
  readonly detail: string;
}

/** The last of its passes is at fault. */
export interface Failure extends Pipeline {
  readonly sample: Sample;
  readonly symptom: Symptom;
}

/** The first three belong to the signal handler. */
const TOP_FRAMES = 5;
/** A trace this deep is of a stack that has overflowed, at no particular place. */
const RUNAWAY_FRAMES = 200;

/** The place of each top frame within its page, which is the same wherever llc is loaded. */
function topFrames(stderr: string): string {
  const frames = Array.from(stderr.matchAll(/^ *#?\d+ +(?:\S+ +)?0x[\da-f]+([\da-f]{3})\b/gm), ([, offset]) => offset);
  return frames.length >= RUNAWAY_FRAMES ? "recursion" : frames.slice(0, TOP_FRAMES).join();
}

type Crash = Exclude<FunctionResult, { kind: "compiled" }>;

/** llc has said in good order that the target lacks something, which is a way of giving up. */
export const isDiagnosed = ({ reason, stderr = "" }: Crash): boolean =>
  reason.startsWith("llc exited with status 1:") &&
  /\berror: /.test(stderr) &&
  !/ERROR: |Bad machine code/.test(stderr);

export function crashSymptom(crash: Crash, step: string): Symptom {
  const { reason, hangs, stderr = "" } = crash;
  const pass = step === THE_REST ? (/^# After (.*)/m.exec(stderr)?.[1] ?? crash.pass ?? step) : step;
  if (hangs) return { kind: "hang", pass, site: "", detail: "llc does not end, or runs out of memory" };
  const detail = reason.replace(/\s*\(in function.*/, "");
  const complaint = /^\*\*\* Bad machine code: (.*) \*\*\*$/m.exec(stderr)?.[1];
  if (complaint) {
    const opcode = /^- instruction: (?:.*? = )?(?:[a-z-]+ )*(\w+)/m.exec(stderr)?.[1];
    const said = opcode ? `${complaint}, at ${opcode}` : complaint;
    return { kind: "verifier-error", pass, site: said.replace(/%\w+|\b\d+\b/g, ""), detail: said };
  }
  // A message may quote an instruction, whose registers and types change.
  const message = detail.replace(/(?<=LLVM ERROR: [^:]*): .*?(G_\w+|$).*/, " $1");
  const kind = /LLVM ERROR: (unable to|cannot select)/.test(detail) ? "fallback" : "crash";
  return { kind, pass, site: `${message} ${topFrames(stderr)}`, detail };
}
