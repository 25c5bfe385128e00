// Calls of the runtime library, by the procedure call standard. No routine has more arguments than there are registers.
import {
  callRoutine,
  immediate,
  type Legalization,
  type MachineFunction,
  type OpcodeRecord,
  type Operand,
  type Placement,
  type Rewrite,
  registersOf,
  s32,
  s64,
  sizeInBytes,
  type TargetCalls,
  type Triple,
  use,
} from "mirlit/target";
import { barriersOf } from "./custom/atomics.ts";

const FLOAT_REGISTERS: Readonly<Record<number, string>> = { 16: "H", 32: "S", 64: "D", 128: "Q" };

/** A function of one of these conventions preserves more registers than a routine does. */
const PRESERVES_MORE = /^(preserve_(most|all)cc|cxx_fast_tlscc|anyregcc|aarch64_.*)$/;
/** An argument with one of these attributes rules out a tail call. */
const NO_TAIL_CALL = ["byval", "inreg", "swifterror"];

const symbol = (name: string): Operand => ({ kind: "externalSymbol", name, offset: 0n });

function preservedRegisters({ subtarget, attributes, ir }: MachineFunction, keepsX0 = false): Operand {
  const system = subtarget.triple.isDarwin ? "darwin_" : "";
  if (keepsX0) return { kind: "registerMask", name: `csr_${system}aarch64_aapcs_thisreturn` };
  const swift = ir.parameterAttributes.has("swifterror") ? "_swifterror" : "";
  const shadowStack = attributes.has("shadowcallstack") ? "_scs" : "";
  return { kind: "registerMask", name: `csr_${system}aarch64_aapcs${swift}${shadowStack}` };
}

function addressFromGot({ fn, build }: Legalization, routine: string): Operand {
  const address = build.value("G_GLOBAL_VALUE", fn.dataLayout.pointerType(0), [
    { ...symbol(routine), targetFlags: ["aarch64-got"] },
  ]);
  fn.registers.setClass(address, fn.description.registerClass("GPR64"));
  return use(address);
}

/** `__exp10` came with macOS 10.9 and iOS 7. LLVM does not assume it for a plain `darwin` triple. */
function hasExp10({ os, osVersion }: Triple): boolean {
  const [major, minor = 0] = osVersion.split(".").map(Number);
  if (os.startsWith("macos")) return major > 10 || (major === 10 && minor >= 9);
  return os === "ios" ? major >= 7 : os !== "darwin";
}

const ATOMIC_ROUTINES: OpcodeRecord<string> = {
  G_ATOMIC_CMPXCHG: "cas",
  G_ATOMICRMW_XCHG: "swp",
  G_ATOMICRMW_ADD: "ldadd",
  G_ATOMICRMW_SUB: "ldadd",
  G_ATOMICRMW_AND: "ldclr",
  G_ATOMICRMW_OR: "ldset",
  G_ATOMICRMW_XOR: "ldeor",
};

/** The outline atomics, which pick LSE instructions at run time. */
const atomic: Rewrite = (cx, instruction) => {
  const { build, typeOf } = cx;
  const { opcode, memory } = instruction;
  const [access] = memory;
  const [result, address, ...values] = registersOf(instruction);
  const type = typeOf(result);
  const bytes = access?.type && access.type.kind !== "vector" ? sizeInBytes(access.type) : 0;
  if (![1, 2, 4, 8].includes(bytes) && !(bytes === 16 && opcode === "G_ATOMIC_CMPXCHG")) return "unable";
  if (opcode === "G_ATOMICRMW_AND") values[0] = build.xor(type, build.constant(type, -1), values[0]);
  if (opcode === "G_ATOMICRMW_SUB") values[0] = build.negate(type, values[0]);
  return callRoutine(cx, {
    routine: `__aarch64_${ATOMIC_ROUTINES[opcode]}${bytes}_${barriersOf(access)}`,
    args: [...values, address].map((register) => ({ register })),
    result: { register: result },
  });
};

export const CALLS: TargetCalls = {
  frameSetup: "ADJCALLSTACKDOWN",
  frameDestroy: "ADJCALLSTACKUP",
  atomic,

  place({ typeOf }, values) {
    let [integers, floats] = [0, 0];
    return values.map(({ register, isFloat }): Placement => {
      const type = typeOf(register);
      if (isFloat) return { registers: [`${FLOAT_REGISTERS[type.bits]}${floats++}`], type };
      if (type.bits <= 32) return { registers: [`W${integers++}`], type: s32, isExtendedLate: true };
      return { registers: Array.from({ length: Math.ceil(type.bits / 64) }, () => `X${integers++}`), type: s64 };
    });
  },

  call(cx, routine, returnsFirstArgument) {
    const usesGot = cx.fn.module.ir.flags.has("RtLibUseGOT");
    const callee = usesGot ? addressFromGot(cx, routine) : symbol(routine);
    return { opcode: usesGot ? "BLR" : "BL", operands: [callee, preservedRegisters(cx.fn, returnsFirstArgument)] };
  },

  tailCall({ fn }, routine) {
    const { callingConvention, parameterAttributes } = fn.ir;
    if (PRESERVES_MORE.test(callingConvention) || NO_TAIL_CALL.some((name) => parameterAttributes.has(name)))
      return undefined;
    return { opcode: "TCRETURNdi", operands: [symbol(routine), immediate(0), preservedRegisters(fn)] };
  },

  routineName(usual, { subtarget: { triple } }) {
    if (usual === "bzero" && !triple.isDarwin) return undefined;
    if (triple.isDarwin && /^exp10f?$/.test(usual)) return hasExp10(triple) ? `__${usual}` : undefined;
    if (triple.os === "windows" && /^__powi[sd]f2$/.test(usual)) return undefined;
    return triple.environment === "msvc" && /^ldexp[fl]$/.test(usual) ? undefined : usual;
  },
};
