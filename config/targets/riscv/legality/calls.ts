// Calls of the runtime library, by the standard calling convention.
import { type Machine, type Placement, s32, s64, type TargetCalls } from "mirlit/target";

const FIRST_ARGUMENT = 10;
const FLOAT_SUFFIXES: Readonly<Record<number, string>> = { 16: "H", 32: "F", 64: "D" };
const FLOAT_BITS: Readonly<Record<string, number>> = { f: 32, d: 64 };

/** The letter that ends the ABI's name, if any. An ABI that the machine cannot follow is ignored. */
function abiVariant({ subtarget, abi }: Machine): string {
  if (subtarget.has("e")) return "e";
  const asked = (subtarget.has("64bit") ? /^lp64([efd]?)$/ : /^ilp32([efd]?)$/).exec(abi)?.[1];
  if (asked === undefined) return ["d", "f"].find((extension) => subtarget.has(extension)) ?? "";
  return asked === "e" || subtarget.has(asked) ? asked : "";
}

export const CALLS: TargetCalls = {
  frameSetup: "ADJCALLSTACKDOWN",
  frameDestroy: "ADJCALLSTACKUP",

  place({ typeOf, machine }, values) {
    const { subtarget } = machine;
    const word = subtarget.has("64bit") ? s64 : s32;
    // Anything wider is passed by address.
    if (values.some(({ register }) => typeOf(register).bits > 2 * word.bits)) return undefined;
    const widestFloat = FLOAT_BITS[abiVariant(machine)] ?? 0;
    let [integers, floats] = [FIRST_ARGUMENT, FIRST_ARGUMENT];
    return values.map(({ register, isFloat = false }): Placement => {
      const type = typeOf(register);
      if (isFloat && type.bits <= widestFloat)
        return { registers: [`F${floats++}_${FLOAT_SUFFIXES[type.bits]}`], type };
      if (isFloat && type === s32 && subtarget.has("zfinx")) return { registers: [`X${integers++}_W`], type };
      const registers = Array.from({ length: Math.ceil(type.bits / word.bits) }, () => `X${integers++}`);
      return { registers, type: word, isExtendedLate: isFloat && type.bits < word.bits && subtarget.has("f") };
    });
  },

  call({ machine }, routine) {
    const variant = abiVariant(machine);
    return {
      opcode: "PseudoCALL",
      operands: [
        { kind: "externalSymbol", name: routine, offset: 0n, targetFlags: ["riscv-call"] },
        { kind: "registerMask", name: `csr_ilp32${variant}_lp64${variant}` },
      ],
    };
  },

  alwaysSignExtends: (type, { subtarget }) => subtarget.has("64bit") && type === s32,
};
