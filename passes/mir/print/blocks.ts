import type { Block } from "../block.ts";
import { guessSuccessors, hasEvenProbabilities, probabilitiesOf } from "../control-flow.ts";
import { Flag } from "../flags.ts";
import type { MachineFunction } from "../function.ts";
import type { Instruction } from "../instruction.ts";
import { spellName } from "../ir/names.ts";
import { formatInstruction } from "./instruction.ts";
import { showBlock } from "./operands.ts";
import { showRegister } from "./registers.ts";

const BUNDLED = Flag.BundledWithPrevious | Flag.BundledWithNext;
const LINES_IN_A_RUN = 256;

export interface PrintSettings {
  /** `-simplify-mir`: leave out what the parser would assume. */
  readonly simplify?: boolean;
  /** `-mir-debug-loc=false`. */
  readonly hidesLocations?: boolean;
}

/** Each line starts with the indentation of a YAML block. */
export function printBody({ blocks }: MachineFunction, settings: PrintSettings): string {
  const withLocation = !settings.hidesLocations;
  const format = (instruction: Instruction): string => formatInstruction(instruction, "mir", withLocation);
  let text = "";
  for (let index = 0; index < blocks.length; index++) {
    const block = blocks[index];
    const lines = block.first ? instructionLines(block, format, "    ") : "";
    const successors = successorsLine(block, blocks.at(index + 1), settings);
    text += `${index === 0 ? "  " : "  \n  "}${blockHeader(block)}\n`;
    if (successors) text += `  ${successors}\n`;
    if (block.liveIns.length > 0) text += `  ${liveInsLine(block)}\n`;
    if (!lines) continue;
    if (successors || block.liveIns.length > 0) text += "  \n";
    text += `${lines}\n`;
  }
  return text;
}

/** Of a block that is not empty. They are joined in runs, so that the pieces of each line die young. */
export function instructionLines(block: Block, format: (instruction: Instruction) => string, margin: string): string {
  const separator = `\n${margin}`;
  let text = margin;
  let run: string[] = [];
  for (let instruction = block.first; instruction; instruction = instruction.next) {
    if (run.length >= LINES_IN_A_RUN) {
      text += run.join(separator) + separator;
      run = [];
    }
    const { flags } = instruction;
    const line = format(instruction);
    if (!(flags & BUNDLED)) run.push(line);
    else if (!(flags & Flag.BundledWithPrevious)) run.push(`${line} {`);
    else run.push(flags & Flag.BundledWithNext ? `  ${line}` : `  ${line}${separator}}`);
  }
  return text + run.join(separator);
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
