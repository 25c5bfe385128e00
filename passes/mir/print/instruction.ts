import { RegisterFlag } from "../flags.ts";
import { asmEffects, asmGroups, describeAsmGroup, isInlineAsm } from "../inline-asm.ts";
import type { Instruction } from "../instruction.ts";
import type { Operand } from "../operands.ts";
import { FIRST_VIRTUAL } from "../registers.ts";
import { showMemoryOperand } from "./memory.ts";
import { type Style, showGlobal, showOperand, showSymbol } from "./operands.ts";
import { showRegisterOperand } from "./registers.ts";

/** One instruction as LLVM shows it in messages and traces, without a newline. */
export function showInstruction(instruction: Instruction): string {
  return formatInstruction(instruction, "dump", false);
}

export function formatInstruction(instruction: Instruction, style: Style, withLocation: boolean): string {
  const { fn, operands, opcode, descriptor, flags } = instruction;
  const { registers } = fn;
  const isDump = style === "dump";
  const infos = descriptor.operands;
  const count = operands.length;
  const head = flags === 0 ? descriptor.name : flagWords(instruction) + descriptor.name;
  const explain = isInlineAsm(opcode) ? asmExplainer(instruction, style) : undefined;
  const showsTies = isDump || hasUnstatedTies(instruction);
  // Operands that must share a type show it once.
  const sharing = descriptor.flags.isVariadic ? 0 : infos.length;
  let shownTypes = 0;
  let line = "";
  let isBeforeOpcode = true;
  for (let index = 0; index < count; index++) {
    const operand = operands[index];
    const isResult: boolean =
      isBeforeOpcode && operand.kind === "register" && operand.isDef && !(operand.flags & RegisterFlag.Implicit);
    let text: string | undefined;
    if (operand.kind === "register") {
      text = showRegisterOperand(fn, operand, !isResult, isResult || isDump);
      const tiedDef = showsTies ? instruction.tiedDef(index) : undefined;
      if (tiedDef !== undefined) text += `(tied-def ${tiedDef})`;
      const typeIndex = index < sharing ? infos[index].typeIndex : undefined;
      const bit = typeIndex === undefined ? 0 : 1 << typeIndex;
      const type =
        operand.register >= FIRST_VIRTUAL && !(shownTypes & bit) ? registers.typeOf(operand.register) : undefined;
      if (type) {
        text += `(${type.name})`;
        shownTypes |= bit;
      }
    } else {
      const remark = isDump ? undefined : fn.module.conventions.operandComment?.(instruction, index);
      text = showOtherOperand(instruction, index, style) + (remark ? ` /* ${remark} */` : "");
    }
    if (index === 1 && opcode === "SUBREG_TO_REG" && hidesImmediate(instruction)) continue;
    if (explain && (text = explain(text, index)) === undefined) continue;
    if (isResult || !isBeforeOpcode) line = index === 0 ? text : `${line}, ${text}`;
    else line = index === 0 ? `${head} ${text}` : `${line} = ${head} ${text}`;
    isBeforeOpcode = isResult;
  }
  if (isBeforeOpcode) line = count === 0 ? head : `${line} = ${head}`;
  if (instruction.annotations || instruction.debugLocation) {
    const trailers = annotationTexts(instruction, withLocation).map((text) => ` ${text}`);
    const separator = !isDump && fn.module.dialect.has("doubleSpacedAnnotations") ? ", " : ",";
    if (trailers.length > 0) line += (isBeforeOpcode ? "" : separator) + trailers.join(separator);
  }
  const accesses = instruction.memory.map((access) => showMemoryOperand(fn, access));
  return accesses.length > 0 ? `${line} :: ${accesses.join(", ")}` : line;
}

function hidesImmediate({ fn, operands: [, first] }: Instruction): boolean {
  return first.kind === "immediate" && first.value === 0n && !fn.module.dialect.has("subregToRegImmediate");
}

function flagWords({ fn, flags }: Instruction): string {
  let text = "";
  for (const [keyword, flag] of fn.module.flagKeywords.bits) if (flags & flag) text += `${keyword} `;
  return text;
}

function hasUnstatedTies({ opcode, operands, descriptor }: Instruction): boolean {
  const isUnstated = (operand: Operand, index: number): boolean =>
    operand.kind === "register" &&
    operand.tiedDef !== undefined &&
    operand.tiedDef !== descriptor.operands[index]?.tiedTo;
  return opcode === "STATEPOINT" || operands.some(isUnstated);
}

function showOtherOperand(instruction: Instruction, index: number, style: Style): string {
  const { fn, opcode } = instruction;
  const operand = instruction.operands[index];
  if (operand.kind === "immediate" && holdsSubRegisterIndex(instruction, index)) {
    return `%subreg.${fn.description.subRegisterIndexById(Number(operand.value))?.name ?? operand.value}`;
  }
  if (operand.kind === "metadata" && style === "dump" && instruction.isDebug) {
    const name = /(?:^|, )name: ("[^"]+")/.exec(operand.node.content)?.[1];
    if (name) return opcode === "DBG_LABEL" ? name : `!${name}`;
  }
  return showOperand(fn, operand, style);
}

function holdsSubRegisterIndex({ opcode, descriptor }: Instruction, index: number): boolean {
  if (opcode === "REG_SEQUENCE") return index > 1 && index % 2 === 0;
  if (opcode === "EXTRACT_SUBREG") return index === 2;
  if (opcode === "SUBREG_TO_REG") return index === descriptor.operands.length - 1;
  return opcode === "INSERT_SUBREG" && index === 3;
}

/** Gives the text of an operand with its meaning, or nothing for one that is left out. */
function asmExplainer(
  instruction: Instruction,
  style: Style,
): ((text: string, index: number) => string | undefined) | undefined {
  const effects = asmEffects(instruction);
  if (effects.length === 0) return undefined;
  const { descriptors } = asmGroups(instruction);
  let group = 0;
  return (text, index) => {
    const operand = instruction.operands[index];
    if (style === "mir" && operand.kind === "immediate" && operand.words) return operand.words;
    if (index === 0) return style === "mir" ? text : `${text} [${effects.join("] [")}]`;
    if (index === 1) return style === "mir" ? `${text} /* ${effects.join(" ")} */` : undefined;
    const descriptor = descriptors.get(index);
    if (descriptor === undefined) return text;
    const meaning = describeAsmGroup(instruction, index, descriptor);
    return style === "mir" ? `${text} /* ${meaning} */` : `$${group++}:[${meaning}]`;
  };
}

function annotationTexts({ annotations = {}, debugLocation }: Instruction, withLocation: boolean): string[] {
  const values = {
    "pre-instr-symbol": annotations.preSymbol !== undefined && showSymbol(annotations.preSymbol),
    "post-instr-symbol": annotations.postSymbol !== undefined && showSymbol(annotations.postSymbol),
    "heap-alloc-marker": annotations.heapAllocMarker?.reference,
    pcsections: annotations.pcSections?.reference,
    mmra: annotations.mmra?.reference,
    "cfi-type": annotations.cfiType,
    "deactivation-symbol": annotations.deactivationSymbol && showGlobal(annotations.deactivationSymbol),
    "debug-instr-number": annotations.debugNumber,
    "debug-location": withLocation && debugLocation?.reference,
  };
  return Object.entries(values).flatMap(([keyword, value]) => (value ? [`${keyword} ${value}`] : []));
}
