import { FLAG_KEYWORDS } from "../flags.ts";
import { asmEffects, asmGroups, describeAsmGroup, isInlineAsm } from "../inline-asm.ts";
import type { Instruction } from "../instruction.ts";
import { isImplicit, type Operand } from "../operands.ts";
import { isVirtual } from "../registers.ts";
import { showMemoryOperand } from "./memory.ts";
import { type Style, showOperand, showSymbol } from "./operands.ts";
import { showRegisterOperand } from "./registers.ts";

/** One instruction as LLVM shows it in messages and traces, without a newline. */
export function showInstruction(instruction: Instruction): string {
  return formatInstruction(instruction, "dump", false);
}

export function formatInstruction(instruction: Instruction, style: Style, withLocation: boolean): string {
  const { fn, operands, flags, memory } = instruction;
  let defCount = 0;
  while (defCount < operands.length && isExplicitDef(operands[defCount])) defCount++;
  const texts = operandTexts(instruction, defCount, style);
  if (isInlineAsm(instruction.opcode)) explainAsmOperands(instruction, texts, style);

  let line = "";
  for (let index = 0; index < defCount; index++) line += texts[index] + (index + 1 < defCount ? ", " : " = ");
  if (flags !== 0) for (const [keyword, flag] of FLAG_KEYWORDS) if (flags & flag) line += `${keyword} `;
  line += instruction.opcode;
  for (let index = defCount; index < texts.length; index++) line += (index > defCount ? ", " : " ") + texts[index];
  if (instruction.annotations || instruction.debugLocation) {
    // In MIR, LLVM writes two spaces before each of these.
    const trailers = annotationTexts(instruction, withLocation).map((text) => ` ${text}`);
    const separator = style === "mir" ? ", " : ",";
    if (trailers.length > 0) line += (texts.length > defCount ? separator : "") + trailers.join(separator);
  }
  if (memory.length > 0) line += ` :: ${memory.map((access) => showMemoryOperand(fn, access)).join(", ")}`;
  return line;
}

function isExplicitDef(operand: Operand): boolean {
  return operand.kind === "register" && operand.isDef && !isImplicit(operand);
}

function operandTexts(instruction: Instruction, defCount: number, style: Style): string[] {
  const { fn, operands, descriptor } = instruction;
  const comment = style === "mir" ? fn.module.conventions.operandComment : undefined;
  const showsTies = style === "dump" || hasUnstatedTies(instruction);
  let shownTypes = 0;
  const texts: string[] = [];
  for (let index = 0; index < operands.length; index++) {
    const operand = operands[index];
    if (operand.kind !== "register") {
      const text = showOtherOperand(instruction, index, style);
      const remark = comment?.(instruction, index);
      texts.push(remark ? `${text} /* ${remark} */` : text);
      continue;
    }
    let text = showRegisterOperand(fn, operand, index >= defCount, index < defCount || style === "dump");
    const tiedDef = showsTies ? instruction.tiedDef(index) : undefined;
    if (tiedDef !== undefined) text += `(tied-def ${tiedDef})`;
    const type = isVirtual(operand.register) ? fn.registers.typeOf(operand.register) : undefined;
    // Operands that must share a type show it once.
    const typeIndex = descriptor.flags.isVariadic ? undefined : descriptor.operands[index]?.typeIndex;
    const bit = type && typeIndex !== undefined ? 1 << typeIndex : 0;
    texts.push(type && !(shownTypes & bit) ? `${text}(${type.name})` : text);
    shownTypes |= bit;
  }
  return texts;
}

function hasUnstatedTies({ opcode, operands, descriptor }: Instruction): boolean {
  for (let index = 0; index < operands.length; index++) {
    const operand = operands[index];
    if (operand.kind !== "register" || operand.tiedDef === undefined) continue;
    if (operand.tiedDef !== descriptor.operands[index]?.tiedTo) return true;
  }
  return opcode === "STATEPOINT";
}

function showOtherOperand(instruction: Instruction, index: number, style: Style): string {
  const { fn, opcode } = instruction;
  const operand = instruction.operands[index];
  if (operand.kind === "immediate" && holdsSubRegisterIndex(opcode, index)) {
    return `%subreg.${fn.description.subRegisterIndexById(Number(operand.value))?.name ?? operand.value}`;
  }
  if (operand.kind === "metadata" && style === "dump" && instruction.isDebug) {
    const name = /(?:^|, )name: ("[^"]+")/.exec(operand.node.content)?.[1];
    if (name) return opcode === "DBG_LABEL" ? name : `!${name}`;
  }
  return showOperand(fn, operand, style);
}

function holdsSubRegisterIndex(opcode: string, index: number): boolean {
  if (opcode === "REG_SEQUENCE") return index > 1 && index % 2 === 0;
  if (opcode === "EXTRACT_SUBREG") return index === 2;
  return (opcode === "INSERT_SUBREG" || opcode === "SUBREG_TO_REG") && index === 3;
}

function explainAsmOperands(instruction: Instruction, texts: string[], style: Style): void {
  const effects = asmEffects(instruction);
  if (effects.length === 0) return;
  for (const [group, [index, descriptor]] of [...asmGroups(instruction).descriptors].entries()) {
    const meaning = describeAsmGroup(instruction, index, descriptor);
    texts[index] = style === "mir" ? `${texts[index]} /* ${meaning} */` : `$${group}:[${meaning}]`;
  }
  if (style === "mir") texts[1] += ` /* ${effects.join(" ")} */`;
  else texts.splice(0, 2, `${texts[0]} [${effects.join("] [")}]`);
}

function annotationTexts({ annotations = {}, debugLocation }: Instruction, withLocation: boolean): string[] {
  const values = {
    "pre-instr-symbol": annotations.preSymbol !== undefined && showSymbol(annotations.preSymbol),
    "post-instr-symbol": annotations.postSymbol !== undefined && showSymbol(annotations.postSymbol),
    "heap-alloc-marker": annotations.heapAllocMarker?.reference,
    pcsections: annotations.pcSections?.reference,
    mmra: annotations.mmra?.reference,
    "cfi-type": annotations.cfiType,
    "debug-instr-number": annotations.debugNumber,
    "debug-location": withLocation && debugLocation?.reference,
  };
  return Object.entries(values).flatMap(([keyword, value]) => (value ? [`${keyword} ${value}`] : []));
}
