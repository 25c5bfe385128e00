import type { Block } from "../block.ts";
import { guessSuccessors, hasEvenProbabilities, probabilitiesOf } from "../control-flow.ts";
import { Flag } from "../flags.ts";
import type { MachineFunction } from "../function.ts";
import type { Instruction } from "../instruction.ts";
import { spellName } from "../ir/names.ts";
import { formatInstruction } from "./instruction.ts";
import { showBlock } from "./operands.ts";
import { showRegister } from "./registers.ts";

const LINES_IN_A_RUN = 256;

export interface PrintSettings {
  /** `-simplify-mir`: leave out what the parser would assume. */
  readonly simplify?: boolean;
  /** `-mir-debug-loc=false`. */
  readonly hidesLocations?: boolean;
}

/** Each line starts with the indentation of a YAML block. */
export function printBody({ blocks }: MachineFunction, settings: PrintSettings): string {
  const format = (instruction: Instruction): string => formatInstruction(instruction, "mir", !settings.hidesLocations);
  const texts = blocks.map((block, index) => {
    const lines = [blockHeader(block)];
    const successors = successorsLine(block, blocks.at(index + 1), settings);
    if (successors) lines.push(successors);
    if (block.liveIns.length > 0) lines.push(liveInsLine(block));
    if (lines.length > 1 && block.first) lines.push("");
    addInstructionLines(block, format, lines, "\n  ");
    return `  ${lines.join("\n  ")}\n`;
  });
  return texts.join("  \n");
}

/** Adds runs of lines, joined early with `separator` so that the pieces of each line die young. */
export function addInstructionLines(
  block: Block,
  format: (instruction: Instruction) => string,
  lines: string[],
  separator: string,
): void {
  const run: string[] = [];
  for (let instruction = block.first; instruction; instruction = instruction.next) {
    const inBundle = instruction.flags & Flag.BundledWithPrevious;
    const continues = instruction.flags & Flag.BundledWithNext;
    run.push(inBundle ? `    ${format(instruction)}` : `  ${format(instruction)}${continues ? " {" : ""}`);
    if (inBundle && !continues) run.push("  }");
    if (run.length >= LINES_IN_A_RUN || !instruction.next) lines.push(run.splice(0).join(separator));
  }
}

export function blockHeader({ number, attributes }: Block): string {
  const { irBlock, irAddressTaken, align = 1, section = "0", id, callFrameSize } = attributes;
  const isNamed = typeof irBlock?.name === "string" && /^[-\w.$]+$/.test(irBlock.name);
  const label = isNamed ? `bb.${number}.${irBlock.name}` : `bb.${number}`;
  const stated = [
    irBlock && !isNamed && `%ir-block.${spellName(irBlock.name)}`,
    attributes.machineAddressTaken && "machine-block-address-taken",
    irAddressTaken && `ir-block-address-taken %ir-block.${spellName(irAddressTaken.name)}`,
    attributes.isLandingPad && "landing-pad",
    attributes.isInlineAsmBrTarget && "inlineasm-br-indirect-target",
    attributes.isFuncletEntry && "ehfunclet-entry",
    align > 1 && `align ${BigInt(align)}`,
    section !== "0" && `bbsections ${section}`,
    id && `bb_id ${id}`,
    callFrameSize && `call-frame-size ${callFrameSize}`,
  ].filter(Boolean);
  return stated.length > 0 ? `${label} (${stated.join(", ")}):` : `${label}:`;
}

export function weightedSuccessors(block: Block): string[] {
  return probabilitiesOf(block).map(
    (probability, index) => `${showBlock(block.edges[index].to)}(0x${probability.toString(16).padStart(8, "0")})`,
  );
}

function successorsLine(block: Block, next: Block | undefined, { simplify }: PrintSettings): string {
  const { successors } = block;
  if (successors.length > 0 && !(simplify && hasEvenProbabilities(block))) {
    return `  successors: ${weightedSuccessors(block).join(", ")}`;
  }
  const guessed = guessSuccessors(block, next);
  if (guessed.length === successors.length && guessed.every((each, index) => each === successors[index])) return "";
  return `  successors: ${successors.map(showBlock).join(", ")}`.trimEnd();
}

export function liveInsLine({ fn, liveIns }: Block): string {
  const texts = liveIns.map(({ register, laneMask }) => {
    const lanes = laneMask === undefined ? "" : `:0x${laneMask.toString(16).toUpperCase().padStart(16, "0")}`;
    return showRegister(fn, register) + lanes;
  });
  return texts.length === 0 ? "" : `  liveins: ${texts.join(", ")}`;
}
