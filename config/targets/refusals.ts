// What llc refuses on a target: what LLVM refuses too, and what the built-in patterns would get wrong.
import { definitionOf, hasTrait, type Instruction, type MachineFunction, type Opcode, opcodeSet } from "mirlit/target";

/** Takes an instruction's opcode, and those that define its inputs. */
type Shape = (opcode: Opcode, inputs: readonly (Opcode | undefined)[]) => boolean;

/** The first feature in force whose shape the instruction has. */
function featureFor(shapes: Readonly<Record<string, Shape>>, instruction: Instruction): string | undefined {
  const { fn, opcode, operands, defCount } = instruction;
  const inputs = () =>
    operands
      .slice(defCount)
      .map((each) => (each.kind === "register" ? definitionOf(fn, each.register)?.opcode : undefined));
  return Object.keys(shapes).find((name) => fn.subtarget.has(name) && shapes[name](opcode, inputs()));
}

const STREAMING = ["enabled", "body", "compatible"].map((mode) => `aarch64_pstate_sm_${mode}`);
const FLOAT_EXTREMES = opcodeSet(`G_FMINNUM G_FMAXNUM G_FMINNUM_IEEE G_FMAXNUM_IEEE G_FMINIMUM G_FMAXIMUM
  G_FMINIMUMNUM G_FMAXIMUMNUM`);
const AARCH64_SHAPES: Readonly<Record<string, Shape>> = {
  faminmax: (opcode, [a, b]) => FLOAT_EXTREMES.has(opcode) && a === "G_FABS" && b === "G_FABS",
  rcpc3: (opcode, [a, b]) =>
    (opcode === "G_INSERT_VECTOR_ELT" && b === "G_LOAD") || (opcode === "G_STORE" && a === "G_EXTRACT_VECTOR_ELT"),
};

const COMPARES = opcodeSet("G_FCMEQ G_FCMGE G_FCMGT");
const LOADS = opcodeSet("G_LOAD G_SEXTLOAD G_ZEXTLOAD");
const SCALAR_NEON: Readonly<Record<string, Shape>> = {
  neon: (opcode, [a]) =>
    COMPARES.has(opcode) ||
    (opcode === "G_FABS" && a === "G_FSUB") ||
    (hasTrait(opcode, "toFloat") && a !== undefined && LOADS.has(a)),
};

/** In streaming mode LLVM turns most NEON patterns off, but not all. The built-in ones do not say which. */
function mayUseNeon(instruction: Instruction): boolean {
  const { fn, operands } = instruction;
  const hasVector = operands.some(
    (each) => each.kind === "register" && fn.registers.typeOf(each.register)?.kind === "vector",
  );
  return (hasVector && instruction.opcode !== "COPY") || featureFor(SCALAR_NEON, instruction) !== undefined;
}

const BIT_FIELDS = opcodeSet("G_AND G_PTRMASK G_SEXT G_SEXT_INREG G_SEXTLOAD");
const INDICES = opcodeSet("G_SHL G_AND G_ZEXT G_ZEXTLOAD");
const RISCV_SHAPES: Readonly<Record<string, Shape>> = {
  xandesperf: (opcode, inputs) =>
    BIT_FIELDS.has(opcode) ||
    ((opcode === "G_ADD" || opcode === "G_PTR_ADD") && inputs.some((each) => each && INDICES.has(each))),
  xmipscmov: (opcode) => opcode === "G_SELECT",
};

export const AARCH64_REFUSALS = {
  builtInLacksRules: (instruction: Instruction): string | undefined =>
    (mayUseNeon(instruction) && STREAMING.find((name) => instruction.fn.attributes.has(name))) ||
    featureFor(AARCH64_SHAPES, instruction),
  problemWith({ attributes, subtarget }: MachineFunction): string | undefined {
    const isStreaming = STREAMING.some((name) => attributes.has(name) && !name.endsWith("compatible"));
    const hasSme = [...subtarget.features, ...subtarget.unknownFeatures].some((name) => name.startsWith("sme"));
    return isStreaming && !hasSme ? "streaming SVE functions require SME" : undefined;
  },
};

export const RISCV_REFUSALS = {
  builtInLacksRules: (instruction: Instruction): string | undefined => featureFor(RISCV_SHAPES, instruction),
  problemWith({ attributes, subtarget, module }: MachineFunction, option = ""): string | undefined {
    const has = (name: string) => subtarget.has(name) || subtarget.unknownFeatures.includes(name);
    const abi = module.ir.flags.get("target-abi")?.slice(2, -1) ?? option;
    if (/^(ilp32|lp64)[fde]?$/.test(option) && abi !== option) return "-target-abi option != target-abi module flag";
    const is64Bit = has("64bit");
    if (!is64Bit && has("d") && (abi === "ilp32e" || has("e"))) return "ILP32E cannot be used with the D ISA extension";
    const leastBits = 64 * Number.parseInt(attributes.get("vscale_range") ?? "", 10);
    if (has("zve32x") && has(`zvl${2 * leastBits}b`))
      return "riscv-v-vector-bits-min specified is lower than the Zvl*b limitation";
    // LLVM checks the extensions against each other only to choose an ABI, so not if a usable one is named.
    if (new RegExp(`^${is64Bit ? "lp64" : "ilp32"}${has("e") ? "e" : "[fde]?"}$`).test(abi)) return undefined;
    if (has("f") && has("zfinx")) return "'f' and 'zfinx' extensions are incompatible";
    if (has("zvl32b") && !has("zve32x")) return "'zvl*b' requires 'v' or 'zve*' extension to also be specified";
    const stacking = ["zcmt", "zcmp"].find(has);
    if (stacking && has("d") && has("c"))
      return `'${stacking}' extension is incompatible with 'c' extension when 'd' extension is enabled`;
    const narrow = is64Bit && ["zcf", "zclsd", "zilsd"].find(has);
    return narrow ? `'${narrow}' is only supported for 'rv32'` : undefined;
  },
};
