// The lit test of a fault. It names its programs bare, so it holds no path of this machine.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { orInputError, pathFrom } from "../../../support/files.ts";
import { inRunLine } from "../../../support/quote.ts";
import { inert } from "../../llc/generated-tests.ts";
import { timeLimitFor } from "../../llc/limits.ts";
import { GENERATED_EFFORT } from "../equiv/generated.ts";
import { argumentsFor } from "./examiner.ts";
import { essenceOf } from "./faults.ts";
import { SELECTOR } from "./pipelines.ts";
import { moduleOf } from "./sample.ts";
import type { Failure } from "./symptom.ts";

export const MARK = "Found by mirlit fuzz";

export interface TestSettings {
  /** As the user wrote it. */
  readonly folder: string;
  readonly cwd: string;
  readonly architecture: string;
  readonly isBuiltIn: boolean;
  /** `--timeout` */
  readonly timeout: number;
}

const VERBS = {
  crash: "crashes",
  hang: "hangs",
  fallback: "gives up",
  "verifier-error": "writes invalid code",
  miscompile: "changes what the function computes",
} as const;

export const headline = ({ symptom: { pass, kind } }: Failure): string => `${pass} ${VERBS[kind]}`;

function commandsOf(failure: Failure, { isBuiltIn, timeout }: TestSettings): string[] {
  const { sample, args, passes, symptom } = failure;
  const llc = (count: number, output: string): string => {
    const words = inRunLine(argumentsFor(failure, count, !sample.mir));
    return `${isBuiltIn ? "mirlit llc" : "llc"} ${words.join(" ")} %s -o ${output}`;
  };
  if (symptom.kind !== "miscompile")
    return [`${symptom.kind === "hang" ? timeLimitFor(timeout) : ""}${llc(passes.length, "/dev/null")}`];
  const subtarget = args.filter((arg) => /^--?(mtriple|mcpu|mattr|target-abi|fp-contract)=/.test(arg));
  const runs = passes.at(-1) === SELECTOR ? ["--llc=llc"] : [];
  const equiv = inRunLine([...runs, ...subtarget, `-inputs=${GENERATED_EFFORT.inputs}`]).join(" ");
  const before = passes.length > 1 ? "%t.before.mir" : "%s";
  return [
    ...(passes.length > 1 ? [llc(passes.length - 1, before)] : []),
    llc(passes.length, "%t.after.mir"),
    `mirlit equiv ${equiv} ${before} %t.after.mir`,
  ];
}

function stemOf({ sample, symptom }: Failure, architecture: string): string {
  const operations = new Set(essenceOf(sample).map(({ operation }) => operation.replace(/\bG_|^llvm\./, "")));
  const words = [architecture, symptom.pass, symptom.kind, ...[...operations].slice(0, 3)];
  // A target's own passes bear its name.
  return [...new Set(words.join("-").toLowerCase().split(/\W+/))].join("-");
}

/** Gives its path. No file is replaced. */
export function writeTest(failure: Failure, isReduced: boolean, settings: TestSettings): string {
  const { folder, cwd, architecture } = settings;
  const [comment, suffix] = failure.sample.mir ? ["#", "mir"] : [";", "ll"];
  const header = [
    ...commandsOf(failure, settings).map((command) => `RUN: ${command}`),
    `${MARK}${isReduced ? "" : ", and not fully reduced"}. This passes once the fault is fixed.`,
    inert(`${headline(failure)}: ${failure.symptom.detail}`),
  ];
  const text = `${header.map((line) => `${comment} ${line}\n`).join("")}\n${moduleOf([failure.sample])}`;
  const stem = `${folder}/${stemOf(failure, architecture)}`;
  return orInputError(`cannot write to '${folder}'`, () => {
    for (let number = 1; ; number++) {
      const path = `${stem}${number > 1 ? `-${number}` : ""}.${suffix}`;
      const file = pathFrom(cwd, path);
      if (!existsSync(file)) return (writeFileSync(file, text, { flag: "wx" }), path);
      if (readFileSync(file, "utf8") === text) return path;
    }
  });
}
