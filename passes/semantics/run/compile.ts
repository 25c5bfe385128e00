// Has the user's llc compile selected functions, from just after selection.
import { memoized } from "../../../support/memoized.ts";
import { MIR_ON_STDIN } from "../../llc/arguments.ts";
import type { Llc } from "../../llc/llc.ts";
import type { LlcResult } from "../../llc/result.ts";
import { showRegister } from "../../mir/print/registers.ts";
import { CODE } from "./address-space.ts";
import { readObject } from "./elf.ts";
import { NotRunError, type TargetRunning } from "./hooks.ts";
import { type Image, link } from "./link.ts";
import type { Probe } from "./probes.ts";
import { moduleOf, probeLabel, type Standalone } from "./standalone.ts";

export interface Compiled extends Omit<Image, "problems"> {
  /** Why llc refuses it, if it was compiled without the verifier. */
  readonly invalidity?: string;
}

/** So that a constant pool does not start a page, where the low part of its address would not matter. */
const PADDING = 0xa40;

/** At -O0 the fewest other passes could be the cause of a difference. */
const optionsFor = (triple: string): string[] => [
  `-mtriple=${triple}`,
  "-O0",
  "-global-isel=0",
  "-start-before=finalize-isel",
  "-function-sections",
  ...MIR_ON_STDIN,
];

async function compileOnce(
  llc: Llc,
  triple: string,
  functions: readonly Standalone[],
  { relocations }: TargetRunning,
): Promise<Map<string, Compiled | string>> {
  const args = [...optionsFor(triple), "-filetype=obj"];
  const results = await llc.with({ encoding: "latin1", warn() {} }).runEach(args, functions, moduleOf);
  const externals = new Map(functions.flatMap((each) => [...each.externals]));
  const imageOf = memoized(({ stdout }: LlcResult): Image | string => {
    try {
      return link(readObject(Buffer.from(stdout, "latin1")), CODE, externals, relocations, PADDING);
    } catch (error) {
      if (error instanceof NotRunError) return error.message;
      throw error;
    }
  });
  function compiled(name: string): Compiled | string {
    const result = results.get(name)!;
    if (result.kind !== "compiled") return `after selection, ${result.reason}`;
    const image = imageOf(result.run);
    if (typeof image === "string") return image;
    if (!image.symbols.has(name)) return "llc did not compile it";
    const isOthers = (section: string): boolean =>
      !section.endsWith(`.${name}`) && results.has(section.split(".").at(-1)!);
    return [...image.problems].find(([section]) => !isOthers(section))?.[1] ?? image;
  }
  return new Map(functions.map(({ name }) => [name, compiled(name)]));
}

/** llc verifies all the MIR that it reads, but for a function that selection gave up on. */
const unverified = (code: Standalone): Standalone => ({
  ...code,
  mir: code.mir.replace(/^body:/m, "failedISel: true\n$&"),
});

/**
 * By name: the image that holds the function, or why none does. An immediate that is out of range is compiled all the
 * same, since a release llc would cut it short and say nothing.
 */
export async function compile(
  llc: Llc,
  triple: string,
  functions: readonly Standalone[],
  running: TargetRunning,
): Promise<Map<string, Compiled | string>> {
  const results = await compileOnce(llc, triple, functions, running);
  const reasonOf = (name: string): string =>
    typeof results.get(name) === "string" ? (results.get(name) as string) : "";
  const outOfRange = functions.filter(({ name }) => /Bad machine code.*immediate/.test(reasonOf(name)));
  for (const [name, each] of outOfRange.length > 0
    ? await compileOnce(llc, triple, outOfRange.map(unverified), running)
    : [])
    if (typeof each !== "string") results.set(name, { ...each, invalidity: reasonOf(name) });
  return results;
}

/** Only its instructions and labels, with a word in place of each pause. */
export async function assemblyOf(
  llc: Llc,
  triple: string,
  code: Standalone,
  probes: readonly Probe[],
): Promise<string> {
  const { stdout } = await llc
    .with({ warn() {} })
    .run([...optionsFor(triple), "-asm-verbose=0"], moduleOf([unverified(code)]));
  const body = stdout.slice(stdout.indexOf(`\n${code.name}:`)).split(/^\.Lfunc_end/m)[0];
  const said = body.replace(/^\s*\S+APP$[^]*?NO_APP$/gm, (pause) => {
    const probe = probes.find((_, at) => pause.includes(`${probeLabel(code.name, at)}:`));
    const compared = probe ? [...probe.registers.values()].map((each) => showRegister(probe.point.block.fn, each)) : [];
    return `\n\t<${probe?.name}${probe?.point.kind !== "write" && compared.length > 0 ? `, with ${compared.join(", ")}` : ""}>`;
  });
  const lines = said
    .split("\n")
    .slice(2)
    .filter((line) => /^(\t[^.]|\.LBB)/.test(line));
  return lines.map((line) => line.trim().replaceAll("\t", " ")).join("\n");
}
