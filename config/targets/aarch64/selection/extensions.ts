// Scalar extensions.
import { accessBytes, type Hook, hook, type Instruction, type Selection } from "mirlit/target";
import { selectCast, selectCopy } from "./copies.ts";
import { inFullRegister } from "./lanes.ts";
import { isScalar, widen, zeroRegister } from "./registers.ts";

/** SMOV and UMOV extend a lane as they move it. */
function selectExtendedLane(selection: Selection, extension: Instruction): boolean {
  const result = extension.register(0);
  const bits = selection.bitsOf(result);
  const extract = selection.sourceDef(extension.register(1), "G_EXTRACT_VECTOR_ELT");
  const lane = extract && selection.exactConstant(extract.register(2));
  if (!extract || lane === undefined || (bits !== 32 && bits !== 64)) return false;
  const { scalable, element } = selection.typeOf(extract.register(1))!;
  if (scalable || element.bits >= bits) return false;

  const inputs = [inFullRegister(selection, extract.register(1)), lane];
  const move = `MOVvi${element.bits}`;
  if (extension.opcode === "G_SEXT") selection.emit(`S${move}to${bits}`, [result], inputs);
  else if (bits === 32) selection.emit(`U${move}`, [result], inputs);
  else selection.constrain(widen(selection, result, selection.value(`U${move}`, "GPR32", inputs)), "GPR64");
  return true;
}

function selectAnyExtension(selection: Selection, extension: Instruction): boolean {
  const [result, source] = [extension.register(0), extension.register(1)];
  const bits = selection.bitsOf(result);
  if (selection.bankOf(result) !== "GPR" || selection.bankOf(source) !== "GPR" || (bits > 32 && bits !== 64))
    return false;
  if (bits === 64) extension.setRegister(1, widen(selection, "GPR64all", source));
  return selectCast(selection, extension);
}

/** Needs no UBFM: a narrow load zeroes the rest of its register, and writing a W register zeroes the upper half. */
function selectFreeZeroExtension(selection: Selection, extension: Instruction): boolean {
  const [result, source] = [extension.register(0), extension.register(1)];
  if (!isScalar(selection, result) || selection.bankOf(source) !== "GPR") return false;
  const bits = selection.bitsOf(source);
  const load = selection.sourceDef(source, "G_LOAD");
  if (load && bits <= 24 && accessBytes(load) === Math.ceil(bits / 8)) {
    return selectCast(selection, extension) && selectCopy(selection, extension);
  }
  if (bits !== 32 || selection.bitsOf(result) !== 64) return false;
  widen(
    selection,
    result,
    selection.insert("ORRWrs", ["GPR32"], [zeroRegister(selection, "W"), source, 0n]).register(0),
  );
  return selection.constrain(result, "GPR64") && selection.constrain(source, "GPR32");
}

function selectBitfieldExtension(selection: Selection, extension: Instruction): boolean {
  const result = extension.register(0);
  let source = extension.register(1);
  const bits = selection.bitsOf(result);
  if (!isScalar(selection, result) || (bits > 32 && bits !== 64)) return false;
  const isInPlace = extension.opcode === "G_SEXT_INREG";
  const kept = isInPlace ? extension.operand(2, "immediate").value : BigInt(selection.bitsOf(source));
  if (bits === 64 && !isInPlace) {
    if (!selection.constrain(source, "GPR32")) return false;
    source = widen(selection, "GPR64", source);
  }
  const opcode = `${extension.opcode === "G_ZEXT" ? "U" : "S"}BFM${bits === 64 ? "X" : "W"}ri`;
  selection.emit(opcode, [result], [source, 0n, kept - 1n]);
  return true;
}

export const EXTENSIONS_BEFORE: readonly Hook[] = [hook("extended lane", "G_SEXT", selectExtendedLane)];

export const EXTENSIONS_AFTER: readonly Hook[] = [
  hook("extended lane", ["G_ZEXT", "G_ANYEXT"], selectExtendedLane),
  hook("any extension", "G_ANYEXT", selectAnyExtension),
  hook("free zero extension", "G_ZEXT", selectFreeZeroExtension),
  hook("bitfield extension", ["G_ZEXT", "G_SEXT", "G_SEXT_INREG"], selectBitfieldExtension),
];
