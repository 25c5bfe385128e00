import type { Block } from "../block.ts";
import { guessSuccessors, hasEvenProbabilities, probabilitiesOf } from "../control-flow.ts";
import { Flag } from "../flags.ts";
import type { MachineFunction } from "../function.ts";
import type { Instruction } from "../instruction.ts";
import { spellName } from "../ir/names.ts";
import { formatInstruction } from "./instruction.ts";
import { showBlock } from "./operands.ts";
import { showRegister } from "./registers.ts";
import { textOf, type Write } from "./writer.ts";

const BUNDLED = Flag.BundledWithPrevious | Flag.BundledWithNext;

export interface PrintSettings {
  /** `-simplify-mir`: leave out what the parser would assume. */
  readonly simplify?: boolean;
  /** `-mir-debug-loc=false`. */
  readonly hidesLocations?: boolean;
}

export function printBody(fn: MachineFunction, settings: PrintSettings): string {
  return textOf((write) => writeBody(fn, settings, write));
}

/** Each line starts with the indentation of a YAML block. */
export function writeBody({ blocks }: MachineFunction, settings: PrintSettings, write: Write): void {
  const withLocation = !settings.hidesLocations;
  const format = (instruction: Instruction): string => formatInstruction(instruction, "mir", withLocation);
  for (let index = 0; index < blocks.length; index++) {
    const block = blocks[index];
    const successors = successorsLine(block, blocks.at(index + 1), settings);
    write(`${index === 0 ? "  " : "  \n  "}${blockHeader(block)}\n`);
    if (successors) write(`  ${successors}\n`);
    if (block.liveIns.length > 0) write(`  ${liveInsLine(block)}\n`);
    if (block.first && (successors || block.liveIns.length > 0)) write("  \n");
    writeInstructions(block, format, "    ", write);
  }
}

export function writeInstructions(
  block: Block,
  format: (instruction: Instruction) => string,
  margin: string,
  write: Write,
): void {
  for (let instruction = block.first; instruction; instruction = instruction.next) {
    const { flags } = instruction;
    const line = format(instruction);
    if (!(flags & BUNDLED)) write(`${margin}${line}\n`);
    else if (!(flags & Flag.BundledWithPrevious)) write(`${margin}${line} {\n`);
    else write(`${margin}  ${line}\n${flags & Flag.BundledWithNext ? "" : `${margin}}\n`}`);
  }
}

export function blockHeader({ number, attributes }: Block): string {
  const { irBlock, irAddressTaken, align = 1, section = "0", id, callFrameSize } = attributes;
  const isNamed = typeof irBlock?.name === "string" && /^[-\w.$]+$/.test(irBlock.name);
  const label = isNamed ? `bb.${number}.${irBlock.name}` : `bb.${number}`;
  if (Object.keys(attributes).length === Number(isNamed)) return `${label}:`;
  const stated = [
    irBlock && !isNamed && `%ir-block.${spellName(irBlock.name)}`,
    attributes.machineAddressTaken && "machine-block-address-taken",
    irAddressTaken && `ir-block-address-taken %ir-block.${spellName(irAddressTaken.name)}`,
    attributes.isLandingPad && "landing-pad",
    attributes.isInlineAsmBrTarget && "inlineasm-br-indirect-target",
    attributes.isFuncletEntry && "ehfunclet-entry",
    attributes.isScopeEntry && "ehscope-entry",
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
  if (block.edges.length > 0 && !(simplify && hasEvenProbabilities(block))) {
    return `  successors: ${weightedSuccessors(block).join(", ")}`;
  }
  const guessed = guessSuccessors(block, next);
  if (guessed.length + block.edges.length === 0) return "";
  const { successors } = block;
  if (guessed.length === successors.length && guessed.every((each, index) => each === successors[index])) return "";
  const line = `  successors: ${successors.map(showBlock).join(", ")}`;
  return block.fn.module.dialect.has("spacedEmptySuccessors") ? line : line.trimEnd();
}

export function liveInsLine({ fn, liveIns }: Block): string {
  const shown = liveIns.map(({ register, laneMask }) => {
    const lanes = laneMask === undefined ? "" : `:0x${laneMask.toString(16).toUpperCase().padStart(16, "0")}`;
    return showRegister(fn, register) + lanes;
  });
  return shown.length > 0 ? `  liveins: ${shown.join(", ")}` : "";
}
