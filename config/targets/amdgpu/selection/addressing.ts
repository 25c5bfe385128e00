// The addressing modes of scalar, flat, LDS and buffer accesses.
import {
  type ComplexMatch,
  type ComplexPattern,
  Flag,
  immediate,
  knownBitsOf,
  PassFailure,
  type Register,
  type Selection,
  use,
} from "mirlit/target";

interface Address {
  readonly whole: Register;
  readonly base: Register;
  readonly offset: bigint;
}

type Mode = (selection: Selection, address: Address) => ComplexMatch | false | undefined;

const mode =
  (match: Mode): ComplexPattern =>
  (selection, { instruction, index }) => {
    const whole = instruction.register(index);
    const sum = selection.sourceDef(whole, "G_PTR_ADD", "G_ADD");
    const offset = sum && selection.constant(sum.register(2));
    const parts = offset === undefined ? { base: whole, offset: 0n } : { base: sum!.register(1), offset };
    return match(selection, { whole, ...parts }) || undefined;
  };

/** Enough to tell which rule takes an instruction. */
const UNRENDERED: ComplexMatch = () => {
  throw new PassFailure("cannot select", undefined, [
    "only LLVM's own selector builds AMDGPU's resource descriptors and offset registers",
  ]);
};

const GENERATIONS = { "sea-islands": 7, "volcanic-islands": 8, gfx9: 9, gfx10: 10, gfx11: 11, gfx12: 12 };
export const generationOf = (selection: Selection): number =>
  Object.entries(GENERATIONS).findLast(([feature]) => selection.has(feature))?.[1] ?? 6;

const isScalar = (selection: Selection, register: Register): boolean =>
  selection.bankOf(selection.source(register)) === "SGPR";
const fitsUnsigned = (bits: number, value: bigint): boolean => BigInt.asUintN(bits, value) === value;
const fitsSigned = (bits: number, value: bigint): boolean => BigInt.asIntN(bits, value) === value;

function isNonNegative(selection: Selection, register: Register): boolean {
  return (
    (knownBitsOf(selection.fn, register, selection.settings).zeros >> BigInt(selection.bitsOf(register) - 1)) % 2n ===
    1n
  );
}

/** The 32-bit value of which this is the zero extension. */
function narrowOffset(selection: Selection, register: Register): Register | undefined {
  const source = selection.sourceDef(register, "G_ZEXT")?.register(1);
  return source && selection.bitsOf(source) === 32 ? source : undefined;
}

function flatOffsetFits(selection: Selection, offset: bigint, segment: "flat" | "global" | "scratch"): boolean {
  const generation = generationOf(selection);
  if (!selection.has("flat-inst-offsets") || (segment === "flat" && selection.has("flat-segment-offset-bug")))
    return false;
  const mayBeNegative = generation >= 12 || segment === "global";
  return fitsSigned(generation >= 12 ? 24 : generation === 10 ? 12 : 13, offset) && (mayBeNegative || offset >= 0n);
}

/** Before GFX12, the hardware checks a scratch address's base by itself, as an unsigned number. */
function hasScratchBase(selection: Selection, { whole, base }: Address): boolean {
  const cannotWrap = ((selection.sourceDef(whole)?.flags ?? 0) & Flag.NoUnsignedWrap) !== 0;
  return generationOf(selection) >= 12 || cannotWrap || isNonNegative(selection, base);
}

/** The address with its offset split off, if that is allowed. */
function split(selection: Selection, address: Address, segment: "flat" | "global" | "scratch"): [Register, bigint] {
  const isAllowed =
    flatOffsetFits(selection, address.offset, segment) && (segment !== "scratch" || hasScratchBase(selection, address));
  return isAllowed ? [address.base, address.offset] : [address.whole, 0n];
}

const flat = (segment: "flat" | "global" | "scratch"): ComplexPattern =>
  mode((selection, address) => {
    const [base, offset] = split(selection, address, segment);
    return [use(base), immediate(offset)];
  });

/** `unit` is the size of each of two accesses, whose offsets count in it. A single access has none. */
const local = (unit?: bigint): ComplexPattern =>
  mode((selection, { whole, base, offset }) => {
    const fits = unit
      ? offset % unit === 0n && offset >= 0n && fitsUnsigned(8, offset / unit + 1n)
      : fitsUnsigned(16, offset);
    const folds = fits && (generationOf(selection) >= 7 || isNonNegative(selection, base));
    const first = folds ? offset / (unit ?? 1n) : 0n;
    return [use(folds ? base : whole), immediate(first), ...(unit ? [immediate(first + 1n)] : [])];
  });

/** A scalar load's offset as it is encoded: in words on the first two generations. */
function scalarOffset(selection: Selection, offset: bigint, isBuffer: boolean): bigint | undefined {
  const generation = generationOf(selection);
  if (generation <= 7) return offset % 4n === 0n && fitsUnsigned(8, offset / 4n) ? offset / 4n : undefined;
  const fits = generation >= 12 ? fitsSigned(24, offset) : fitsUnsigned(20, offset);
  return fits && (offset >= 0n || !isBuffer) ? offset : undefined;
}

function literalOffset(selection: Selection, offset: bigint): bigint | undefined {
  return generationOf(selection) === 7 && offset % 4n === 0n && fitsUnsigned(32, offset / 4n) ? offset / 4n : undefined;
}

type Encoder = (selection: Selection, offset: bigint, isBuffer: boolean) => bigint | undefined;

const scalarImmediate = (encode: Encoder): ComplexPattern =>
  mode((selection, { whole, base, offset }) => {
    const encoded = whole === base || !isScalar(selection, base) ? undefined : encode(selection, offset, false);
    return encoded !== undefined && [use(base), immediate(encoded)];
  });

const bufferImmediate = (encode: Encoder): ComplexPattern =>
  mode((selection, { whole }) => {
    const offset = selection.constant(whole);
    const encoded = offset === undefined ? undefined : encode(selection, BigInt.asUintN(32, offset), true);
    return encoded !== undefined && [immediate(encoded)];
  });

/** A scalar pointer plus a 32-bit register. */
function indexed(selection: Selection, pointer: Register): [Register, Register] | undefined {
  const sum = selection.sourceDef(pointer, "G_PTR_ADD");
  const offset = sum && narrowOffset(selection, sum.register(2));
  return offset && isScalar(selection, sum.register(1)) ? [sum.register(1), offset] : undefined;
}

/** From GFX8 on, it is so unless it is turned off. */
const usesFlatForGlobal = (selection: Selection): boolean =>
  generationOf(selection) >= 8
    ? !selection.fn.attributes.get("target-features")?.includes("-flat-for-global")
    : selection.has("flat-for-global");

const needsAddr64 = (selection: Selection, { base }: Address): boolean =>
  selection.sourceDef(base, "G_PTR_ADD") !== undefined || !isScalar(selection, base);

export const ADDRESSING: Readonly<Record<string, ComplexPattern>> = {
  selectFlatOffset: flat("flat"),
  selectGlobalOffset: flat("global"),
  selectScratchOffset: flat("scratch"),
  selectGlobalSAddr: mode((selection, address) => {
    const [base, offset] = split(selection, address, "global");
    const registers = indexed(selection, base);
    if (registers) return [...registers.map((each) => use(each)), immediate(offset)];
    return isScalar(selection, base) && !selection.sourceDef(base, "G_IMPLICIT_DEF", "G_CONSTANT") && UNRENDERED;
  }),
  selectScratchSAddr: mode((selection, address) => {
    const [base, offset] = split(selection, address, "scratch");
    const object = selection.sourceDef(base, "G_FRAME_INDEX")?.operands[1];
    return (object !== undefined || isScalar(selection, base)) && [object ?? use(base), immediate(offset)];
  }),
  selectScratchSVAddr: mode((selection, address) => {
    const [whole, offset] = split(selection, address, "scratch");
    const sum = selection.sourceDef(whole, "G_PTR_ADD");
    if (!sum || !isScalar(selection, sum.register(1)) || selection.bankOf(sum.register(2)) !== "VGPR") return false;
    // GFX11 swizzles wrongly if the two low bits of the sum may carry.
    const mayCarry =
      generationOf(selection) === 11 &&
      (knownBitsOf(selection.fn, sum.register(2), selection.settings).zeros & 3n) !== 3n;
    return (
      !mayCarry &&
      hasScratchBase(selection, { whole, base: whole, offset }) && [
        use(sum.register(2)),
        use(sum.register(1)),
        immediate(offset),
      ]
    );
  }),

  selectDS1Addr1Offset: local(),
  selectDS64Bit4ByteAligned: local(4n),
  selectDS128Bit8ByteAligned: local(8n),

  selectSmrdImm: scalarImmediate(scalarOffset),
  selectSmrdImm32: scalarImmediate(literalOffset),
  selectSmrdSgpr: mode((selection, { whole, base, offset }) => {
    if (offset > 0n && fitsUnsigned(32, offset)) return isScalar(selection, base) && UNRENDERED;
    return indexed(selection, whole)?.map((each) => use(each));
  }),
  selectSmrdSgprImm: mode((selection, { whole, base, offset }) => {
    const [registers, encoded] = [indexed(selection, base), scalarOffset(selection, offset, false)];
    return (
      whole !== base &&
      registers &&
      encoded !== undefined && [...registers.map((each) => use(each)), immediate(encoded)]
    );
  }),
  selectSMRDBufferImm: bufferImmediate(scalarOffset),
  selectSMRDBufferImm32: bufferImmediate(literalOffset),
  selectSMRDBufferSgprImm: mode((selection, { whole, base, offset }) => {
    const cannotWrap = ((selection.sourceDef(whole)?.flags ?? 0) & Flag.NoUnsignedWrap) !== 0;
    const encoded = cannotWrap ? scalarOffset(selection, offset, true) : 0n;
    return (
      encoded !== undefined &&
      selection.constant(whole) === undefined && [use(cannotWrap ? base : whole), immediate(encoded)]
    );
  }),

  selectMUBUFAddr64: mode(
    (selection, address) =>
      generationOf(selection) <= 7 && !usesFlatForGlobal(selection) && needsAddr64(selection, address) && UNRENDERED,
  ),
  selectMUBUFOffset: mode(
    (selection, address) => !usesFlatForGlobal(selection) && !needsAddr64(selection, address) && UNRENDERED,
  ),
  selectMUBUFScratchOffset: mode(
    (selection, { whole }) => fitsUnsigned(12, selection.constant(whole) ?? -1n) && UNRENDERED,
  ),
  selectMUBUFScratchOffen: mode(() => UNRENDERED),
  selectBUFSOffset: mode((selection, { whole }) => {
    const isNull = selection.has("restricted-soffset") && selection.constant(whole) === 0n;
    return [use(isNull ? selection.fn.physical("SGPR_NULL") : whole)];
  }),
};
