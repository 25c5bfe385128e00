// Source modifiers: an operand of a VOP3 instruction may be negated, made absolute, or taken from the high half.
import { type ComplexPattern, immediate, type Register, type Selection, use } from "mirlit/target";

const [NEGATE, ABSOLUTE, HIGH_HALF, SECOND_HALF] = [1, 2, 4, 8];

function stripped(selection: Selection, register: Register, allowsAbsolute: boolean = true): [Register, number] {
  const negation = selection.sourceDef(register, "G_FNEG");
  const inner = negation?.register(1) ?? register;
  const absolute = allowsAbsolute ? selection.sourceDef(inner, "G_FABS") : undefined;
  return [absolute?.register(1) ?? inner, (negation ? NEGATE : 0) | (absolute ? ABSOLUTE : 0)];
}

type Parts = (selection: Selection, register: Register) => readonly [Register, ...number[]] | undefined;

/** Looking through a modifier may reach a scalar register, of which an instruction can read only so many. */
function inVectorRegister(selection: Selection, source: Register, original: Register): Register {
  if (source === original || selection.bankOf(source) === "VGPR") return source;
  return selection.insert("COPY", [selection.fn.registers.clone(original)], [source]).register(0);
}

const matching =
  (parts: Parts): ComplexPattern =>
  (selection, { instruction, index }) => {
    const register = instruction.register(index);
    const [source, ...numbers] = parts(selection, register) ?? [];
    return source && (() => [use(inVectorRegister(selection, source, register)), ...numbers.map(immediate)]);
  };

const plain = (modifiers: number): ComplexPattern => matching((_, register) => [register, modifiers]);

const packed = matching((selection, register) => {
  const negation = selection.typeOf(register)?.count === 2 ? selection.def(register, "G_FNEG") : undefined;
  // A packed operand's second half is negated by the bit that otherwise makes it absolute.
  return negation ? [negation.register(1), SECOND_HALF | NEGATE | ABSOLUTE] : [register, SECOND_HALF];
});

/** A half that a mixed-precision instruction extends by itself. */
function extendedHalf(selection: Selection, register: Register): [Register, number] | undefined {
  const [outer, modifiers] = stripped(selection, register);
  const half = selection.sourceDef(outer, "G_FPEXT")?.register(1);
  return half && selection.typeOf(half)?.bits === 16 ? [half, modifiers | SECOND_HALF] : undefined;
}

const interpolated = (more: number): ComplexPattern =>
  matching((selection, register) => {
    const [source, modifiers] = stripped(selection, register, false);
    return [source, modifiers | more];
  });

/** An `i1` immediate that stands for a modifier. */
const flag =
  (modifier: number): ComplexPattern =>
  (_, { instruction, index }) => [
    immediate(SECOND_HALF | (instruction.operand(index, "immediate").value ? modifier : 0)),
  ];

const selectVOP3Mods = matching(stripped);

export const MODIFIERS: Readonly<Record<string, ComplexPattern>> = {
  selectVOP3Mods,
  selectVOP3ModsNonCanonicalizing: selectVOP3Mods,
  selectVOP3OpSelMods: selectVOP3Mods,
  selectVOP3Mods0: matching((selection, register) => [...stripped(selection, register), 0, 0]),
  selectVOP3NoMods: matching((selection, register) =>
    stripped(selection, register)[1] === 0 ? [register] : undefined,
  ),
  selectVOP3PMods: packed,
  selectVOP3PModsDOT: packed,
  selectVOP3PModsNeg: flag(NEGATE),
  selectWMMAOpSelVOP3PMods: flag(HIGH_HALF),
  selectVOP3PMadMixModsExt: matching(extendedHalf),
  selectVOP3PMadMixMods: matching(
    (selection, register) => extendedHalf(selection, register) ?? stripped(selection, register),
  ),
  selectVINTERPMods: interpolated(0),
  selectVINTERPModsHi: interpolated(HIGH_HALF),
  // These also fold modifiers that each element has, and a shifted index. Leaving those is as right.
  selectWMMAModsF16Neg: plain(SECOND_HALF),
  selectWMMAModsF16NegAbs: plain(SECOND_HALF),
  selectWMMAModsF32NegAbs: plain(SECOND_HALF),
  selectSWMMACIndex8: plain(0),
  selectSWMMACIndex16: plain(0),
  selectWMMAVISrc(selection, { instruction, index }) {
    const lanes = selection.def(instruction.register(index), "G_BUILD_VECTOR")?.operands.slice(1) ?? [];
    const [value, ...others] = new Set(
      lanes.map((lane) => (lane.kind === "register" ? selection.constant(lane.register) : undefined)),
    );
    return value !== undefined && others.length === 0 && value >= -16n && value <= 64n ? [immediate(value)] : undefined;
  },
};
