// What X86's patterns need in order to run: addresses, and the classes of copies.
import {
  type ComplexPattern,
  hook,
  type Instruction,
  immediate,
  isPhysical,
  NO_REGISTER,
  type Operand,
  type Selection,
  type TargetSelection,
  use,
} from "mirlit/target";

/** Base, scale, index, displacement and segment. */
function address(base: Operand, displacement: bigint): Operand[] {
  return [base, immediate(1), use(NO_REGISTER), immediate(displacement), use(NO_REGISTER)];
}

const selectAddr: ComplexPattern = (selection, { instruction, index }) => {
  const pointer = instruction.register(index);
  const object = selection.def(pointer, "G_FRAME_INDEX");
  if (object) return address(object.operands[1], 0n);
  const sum = selection.def(pointer, "G_PTR_ADD");
  const offset = sum && selection.exactConstant(sum.register(2));
  if (sum && offset !== undefined && BigInt.asIntN(32, offset) === offset) return address(use(sum.register(1)), offset);
  return address(use(pointer), 0n);
};

function classOfSize(selection: Selection, bank: string, bits: number): string | undefined {
  const extended = selection.has("avx512f") ? "X" : "";
  const classes: Readonly<Record<string, Readonly<Record<number, string | undefined>> | undefined>> = {
    GPR: { 1: "GR8", 8: "GR8", 16: "GR16", 32: "GR32", 64: "GR64" },
    PSR: { 32: "RFP32", 64: "RFP64", 80: "RFP80" },
    VECR: {
      16: `FR16${extended}`,
      32: `FR32${extended}`,
      64: `FR64${extended}`,
      128: `VR128${extended}`,
      256: `VR256${extended}`,
      512: "VR512",
    },
  };
  return classes[bank]?.[bits];
}

const lowPart = (bits: number): string => `sub_${Math.max(bits, 8)}bit`;

/** An argument or a result may be narrower than the general register that carries it. */
function selectCopy(selection: Selection, copy: Instruction): boolean {
  const { fn } = selection;
  const [result, source] = [copy.register(0), copy.register(1)];
  const [bits, sourceBits] = [result, source].map((register) => Math.max(selection.bitsOf(register), 8));
  const isGeneral = selection.bankOf(result) === "GPR" && selection.bankOf(source) === "GPR";
  if (isGeneral && isPhysical(result) && bits > sourceBits) {
    const inputs = [0n, source, selection.subRegisterIndex(lowPart(sourceBits))];
    copy.setRegister(1, selection.value("SUBREG_TO_REG", `GR${bits}`, inputs));
  } else if (isGeneral && isPhysical(source) && !isPhysical(result) && bits < sourceBits) {
    const part: string | undefined = fn.describe(source).subRegisters[lowPart(bits)];
    if (!part) return false;
    copy.setRegister(1, fn.physical(part));
  }
  return !selection.typeOf(result) || selection.constrain(result, selection.classFor(result));
}

/** By the kind of a PointerLikeRegClass. */
const POINTER_CLASS_ENDINGS = ["", "_NOSP", "_NOREX", "_NOREX_NOSP", "_TC"];

function pointerClass(selection: Selection, kind: number): string {
  const pointerType = selection.fn.dataLayout.pointerType(0);
  if (kind === 0 && pointerType.bits === 32 && selection.has("64bit-mode")) return "LOW32_ADDR_ACCESS";
  return `GR${pointerType.bits}${POINTER_CLASS_ENDINGS[kind]}`;
}

export default {
  complexPatterns: { selectAddr },
  before: [hook("copy", "COPY", selectCopy)],
  classFor: (selection, type, bank) => classOfSize(selection, bank, type.bits),
  pointerClass,
} satisfies TargetSelection;
