// Floating-point arithmetic and comparisons: in a wider format, or from simpler operations.
import { signBit } from "../../mir/analysis/bits.ts";
import { definitionOf, sourcesOf } from "../../mir/analysis/definitions.ts";
import { Flag } from "../../mir/flags.ts";
import { decodeFloat } from "../../mir/floats.ts";
import type { MachineFunction } from "../../mir/function.ts";
import type { Register } from "../../mir/registers.ts";
import type { Opcode } from "../../target/opcode-names.ts";
import { hasTrait, opcodesWith } from "../../target/opcodes.ts";
import { converting } from "../convert.ts";
import { byTypeIndex, type Family, family, type Handler, replacing } from "../family.ts";

const SEARCH_DEPTH = 6;

function isNeverSignalling(fn: MachineFunction, value: Register, depth: number = SEARCH_DEPTH): boolean {
  const definition = definitionOf(fn, value);
  if (!definition || depth === 0) return false;
  const { opcode, flags } = definition;
  if (flags & Flag.NoNaNs || hasTrait(opcode, "quiets")) return true;
  if (opcode === "G_FCONSTANT") {
    const { format, pattern } = definition.operand(1, "float");
    const constant = decodeFloat(format, pattern);
    return constant.kind !== "nan" || constant.payload >= signBit(constant.payloadBits);
  }
  const isQuiet = (source: Register): boolean => isNeverSignalling(fn, source, depth - 1);
  if (opcode === "G_BUILD_VECTOR") return sourcesOf(definition).every(isQuiet);
  return (opcode === "G_FMINNUM" || opcode === "G_FMAXNUM") && sourcesOf(definition).some(isQuiet);
}

/** The forms of minimum and maximum differ only on signalling NaNs. */
function onQuietValues(opcode: Opcode): Handler {
  return replacing(({ fn, build, typeOf }, [result, ...sources], { instruction: { flags } }) => {
    const quiet = sources.map((source) =>
      flags & Flag.NoNaNs || isNeverSignalling(fn, source)
        ? source
        : build.value("G_FCANONICALIZE", typeOf(source), [source], flags),
    );
    build.value(opcode, result, quiet, flags);
  });
}

const inWiderFormat: Handler = (cx, instruction, step) =>
  converting("G_FPTRUNC", ...sourcesOf(instruction).map((): Opcode => "G_FPEXT"))(cx, instruction, step);

/** An exponent that the narrower type cannot hold is far out of range, and so is the nearest that it can. */
const narrowExponent: Handler = ({ build, typeOf }, instruction, { type }) => {
  const exponent = instruction.register(2);
  const wide = typeOf(exponent);
  const raised = build.value("G_SMAX", wide, [exponent, build.constant(wide, -signBit(type.element.bits))]);
  const clamped = build.value("G_SMIN", wide, [raised, build.constant(wide, signBit(type.element.bits) - 1n)]);
  instruction.setRegister(2, build.trunc(type, clamped));
  return "kept";
};

const lowerSubtraction = replacing(({ build, typeOf }, [result, left, right], { instruction }) => {
  const negated = build.value("G_FNEG", typeOf(result), [right]);
  build.value(instruction.opcode === "G_FSUB" ? "G_FADD" : "G_STRICT_FADD", result, [left, negated], instruction.flags);
});

const lowerMultiplyAdd = replacing(({ build, typeOf }, [result, left, right, addend], { instruction }) => {
  const { flags } = instruction;
  build.value("G_FADD", result, [build.value("G_FMUL", typeOf(result), [left, right], flags), addend], flags);
});

const lowerIntegerPower = replacing(({ build, typeOf }, [result, base, exponent], { instruction }) => {
  if (typeOf(result).count !== typeOf(exponent).count) return "unable";
  build.value("G_FPOW", result, [base, build.value("G_SITOFP", typeOf(result), [exponent])], instruction.flags);
});

const widenExponent = converting(null, null, "G_SEXT");

export const FLOAT_ARITHMETIC: Family = family({
  widenScalar: {
    [opcodesWith("floatMath")]: inWiderFormat,
    "G_FPOWI G_FLDEXP": byTypeIndex(converting("G_FPTRUNC", "G_FPEXT"), widenExponent),
    G_STRICT_FLDEXP: byTypeIndex(null, widenExponent),
    G_FFREXP: byTypeIndex(converting("G_FPTRUNC", null, "G_FPEXT"), converting(null, "G_TRUNC")),
    G_FCMP: byTypeIndex(converting("G_TRUNC"), converting(null, null, "G_FPEXT", "G_FPEXT")),
  },
  narrowScalar: {
    "G_FLDEXP G_STRICT_FLDEXP": byTypeIndex(null, narrowExponent),
    G_FCMP: byTypeIndex(converting("G_ZEXT")),
  },
  lower: {
    "G_FSUB G_STRICT_FSUB": lowerSubtraction,
    G_FMAD: lowerMultiplyAdd,
    G_FPOWI: lowerIntegerPower,
    G_FMINNUM: onQuietValues("G_FMINNUM_IEEE"),
    G_FMAXNUM: onQuietValues("G_FMAXNUM_IEEE"),
    G_FMINIMUMNUM: onQuietValues("G_FMINNUM"),
    G_FMAXIMUMNUM: onQuietValues("G_FMAXNUM"),
  },
});
