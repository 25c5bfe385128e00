// Rules for pointers, loads and stores. What one access may move depends on the address space.
import {
  all,
  type Condition,
  isPowerOfTwo,
  isVector,
  keepFirstLanes,
  type MemoryRow,
  type Opcode,
  partOfAccess,
  powerOfTwoCeiling,
  product,
  type Query,
  type Rewrite,
  type RuleBook,
  registersOf,
  type Subtarget,
  s8,
  s16,
  s32,
  s64,
  scalar,
  sizeInBytes,
  type Type,
  typeIs,
  withCount,
} from "mirlit/target";
import {
  asWords,
  constant,
  fillsRegisters,
  flat,
  global,
  holds,
  isPointer,
  local,
  region,
  Space,
  scratch,
  v2s32,
} from "./types.ts";

export function defineMemory(rules: RuleBook, subtarget: Subtarget): void {
  const haveOneSize: Condition = ({ types }) => types[0].bits === types[1].bits;
  rules
    .define("G_PTR_ADD")
    .unsupportedIf(holds(0, ({ kind, bits }) => kind === "pointer" && bits > 64))
    .legalIf(all(isPointer(0), haveOneSize))
    .scalarize(0)
    .scalarSameSizeAs(1, 0);
  rules
    .define("G_PTRMASK")
    .legalIf(all(haveOneSize, typeIs(1, s32, s64)))
    .scalarSameSizeAs(1, 0)
    .scalarize(0);
  rules.define("G_INTTOPTR").scalarize(0).legalIf(haveOneSize).scalarSameSizeAs(1, 0);
  rules.define("G_PTRTOINT").scalarize(0).legalIf(haveOneSize).scalarSameSizeAs(0, 1);
  rules.define("G_FRAME_INDEX G_STACKRESTORE").legalFor([scratch]);
  rules.define("G_DYN_STACKALLOC").legalFor([[scratch, s32]]);
  rules.define("G_BLOCK_ADDR").legalFor([flat]);
  rules.define("G_READCYCLECOUNTER G_READSTEADYCOUNTER").legalFor([s64]);
  rules.define("G_MEMCPY G_MEMCPY_INLINE G_MEMMOVE G_MEMSET").lower();
  rules.define("G_PREFETCH").legal();
  // Having no types, they would be legal without a rule.
  rules.define("G_TRAP G_DEBUGTRAP").unsupported();

  const flatIfAny = subtarget.has("flat-address-space") ? [flat] : [];
  rules
    .define(
      ..."XCHG ADD SUB AND OR XOR MIN MAX UMIN UMAX UINC_WRAP UDEC_WRAP"
        .split(" ")
        .map((update) => `G_ATOMICRMW_${update}`),
    )
    .legalFor(product([s32, s64], [global, local, region, ...flatIfAny]));

  for (const opcode of ["G_LOAD", "G_STORE"] as const) defineAccess(rules, opcode, subtarget);
  rules
    .define("G_SEXTLOAD G_ZEXTLOAD")
    .unsupportedIf(needsOwnInstructions)
    .legalForMemory(partsOfWord([global, local, scratch, constant, ...flatIfAny]))
    .legalIf((query) => isOneAccess(query, subtarget))
    .clampScalar(0, s32, s32)
    .lower();
}

function partsOfWord(pointers: readonly Type[]): MemoryRow[] {
  return product(pointers, [s8, s16]).map(([address, stored]) => [s32, address, stored, sizeInBytes(stored)]);
}

/** Buffers, their descriptors, and 32-bit constant addresses. */
function needsOwnInstructions({ types: [value, address] }: Query): boolean {
  const isDescriptor = value.element.kind === "pointer" && value.element.bits === 128;
  return isDescriptor || (address.addressSpace >= Space.Constant32 && address.addressSpace <= Space.Buffer + 2);
}

/** In bits. */
function widestAccess({ opcode, types, memory }: Query, subtarget: Subtarget): number {
  switch (types[1].addressSpace) {
    case Space.Private:
      return subtarget.has("enable-flat-scratch") || subtarget.has("architected-flat-scratch") ? 128 : 32;
    case Space.Local:
      return subtarget.has("ci-insts") && subtarget.has("enable-ds128") ? 128 : 64;
    case Space.Global:
    case Space.Constant:
      return opcode === "G_STORE" ? 128 : 512;
    default:
      return subtarget.has("gfx9-insts") || memory[0].ordering ? 128 : 32;
  }
}

/** Whether an access of `bits` works at less than its natural alignment. */
export function allowsAlignment(bits: number, space: number, align: number, subtarget: Subtarget): boolean {
  const tolerates = (kind: string): boolean =>
    subtarget.has("unaligned-access-mode") && subtarget.has(`unaligned-${kind}-access`);
  if (space === Space.Private || space === Space.Flat) return align >= 4 || tolerates("scratch");
  if (space !== Space.Local && space !== Space.Region) return align >= 4 || tolerates("buffer");

  const natural = powerOfTwoCeiling(bits / 8);
  if (bits > 32 && ![64, 96, 128].includes(bits)) return false;
  if (bits > 32 && align < natural && subtarget.has("lds-misaligned-bug") && !subtarget.has("cumode")) return false;
  if (bits > 32 && !subtarget.has("ci-insts")) return bits === 64 && align >= 8;
  if (bits === 128 && !subtarget.has("enable-ds128")) return false;
  // Two halves can be moved by one instruction.
  return tolerates("ds") || align >= Math.max(bits === 96 ? natural : natural / 2, 4);
}

/** Selection knows a wide value only as a vector of words or double words. */
function isForeignToSelection({ kind, bits, element }: Type): boolean {
  if (kind === "vector" && element.kind === "pointer") return true;
  return bits > 64 && (kind !== "vector" || (element.bits !== 32 && element.bits !== 64));
}

function hasAccessOf(bits: number, subtarget: Subtarget): boolean {
  return bits === 96 ? subtarget.has("ci-insts") : bits >= 8 && isPowerOfTwo(bits);
}

function isOneAccess(query: Query, subtarget: Subtarget): boolean {
  const [value, address] = query.types;
  const { bits } = query.memory[0].type;
  const { align } = query.memory[0];
  if (!fillsRegisters(value, subtarget) || isForeignToSelection(value)) return false;
  if (bits !== value.bits && (value.kind === "vector" || value.bits !== 32)) return false;
  if (bits > widestAccess(query, subtarget) || !hasAccessOf(bits, subtarget)) return false;
  return 8 * align >= bits || allowsAlignment(bits, address.addressSpace, align, subtarget);
}

function isBetterAsWords({ types: [value], memory: [{ type: stored }] }: Query, subtarget: Subtarget): boolean {
  const { kind, bits, element } = value;
  if (bits !== stored.bits) return kind === "vector" && bits <= 32;
  if (isForeignToSelection(value) && fillsRegisters(value, subtarget)) return true;
  const hasOddLanes = kind === "vector" && element.bits !== 16 && element.bits % 32 !== 0;
  return (
    hasOddLanes && (stored.kind !== "vector" || stored === value) && (bits <= 32 || (bits % 32 === 0 && bits <= 1024))
  );
}

/** Reading on to a power of two is safe if the alignment covers it. */
function mayReadMore(query: Query, subtarget: Subtarget): boolean {
  const [, { addressSpace }] = query.types;
  const { bits } = query.memory[0].type;
  const { align, ordering } = query.memory[0];
  if (ordering || isPowerOfTwo(bits) || hasAccessOf(bits, subtarget) || bits >= widestAccess(query, subtarget))
    return false;
  const rounded = powerOfTwoCeiling(bits);
  const isFast = addressSpace === Space.Global || addressSpace === Space.Constant || align >= 4;
  return 8 * align >= rounded && isFast && allowsAlignment(rounded, addressSpace, align, subtarget);
}

const readMore: Rewrite = ({ build, typeOf, machine }, load) => {
  const [result, address] = registersOf(load);
  const [access] = load.memory;
  const type = typeOf(result);
  const bits = powerOfTwoCeiling(access.type!.bits);
  if (type.bits > bits) return "unable";
  if (type.bits === bits) {
    load.setMemory([partOfAccess(access, 0, scalar(bits))]);
    return "kept";
  }
  const wide =
    type.kind === "vector" ? withCount(type, powerOfTwoCeiling(type.count)) : scalar(powerOfTwoCeiling(type.bits));
  const loaded = build.load(wide, address, partOfAccess(access, 0, wide));
  if (type.kind !== "vector") build.trunc(result, loaded);
  else if (fillsRegisters(type, machine.subtarget)) build.extract(result, loaded, 0);
  else keepFirstLanes(build, result, loaded);
  return "replaced";
};

function mustSplit(query: Query, subtarget: Subtarget): boolean {
  const [value] = query.types;
  const { bits } = query.memory[0].type;
  if (value.kind === "vector" && value.bits > bits) return true;
  return bits > widestAccess(query, subtarget) || !hasAccessOf(32 * Math.ceil(bits / 32), subtarget);
}

function scalarPart(query: Query, subtarget: Subtarget): Type {
  const [value] = query.types;
  const { bits } = query.memory[0].type;
  const { align } = query.memory[0];
  const widest = widestAccess(query, subtarget);
  return scalar(value.bits > bits ? bits : bits > widest ? widest : 8 * align);
}

function vectorPart(query: Query, subtarget: Subtarget): Type {
  const [value] = query.types;
  const { bits } = query.memory[0].type;
  const widest = widestAccess(query, subtarget);
  if (bits > widest) {
    const count =
      widest % value.element.bits === 0 ? widest / value.element.bits : value.count / Math.floor(bits / widest);
    return Number.isInteger(count) && count < value.count ? withCount(value, count) : value.element;
  }
  if (value.bits > bits || isPowerOfTwo(value.bits)) return value.element;
  return withCount(value, Math.floor(powerOfTwoCeiling(value.bits) / 2 / value.element.bits));
}

function defineAccess(rules: RuleBook, opcode: Opcode, subtarget: Subtarget): void {
  const splits: Condition = (query) => mustSplit(query, subtarget);
  const isPartlyAccessed: Condition = ({ types: [{ kind, bits }], memory: [{ type }] }) =>
    kind !== "vector" && bits > 32 && type.bits <= 32;
  rules
    .define(opcode)
    .unsupportedIf((query) => query.memory.length === 0 || needsOwnInstructions(query))
    .legalForMemory([s64, v2s32].map((type) => [type, local, type, 4]))
    .legalIf((query) => isOneAccess(query, subtarget))
    .bitcastIf((query) => isBetterAsWords(query, subtarget), 0, asWords)
    .customIf((query) => opcode === "G_LOAD" && mayReadMore(query, subtarget), readMore)
    .fewerElementsIf(all(isVector(0), splits), 0, (_, query) => vectorPart(query, subtarget))
    .narrowScalarIf(splits, 0, (_, query) => scalarPart(query, subtarget))
    .minScalar(0, s32)
    .narrowScalarIf(isPartlyAccessed, 0, s32)
    .widenScalarToNextPow2(0)
    .moreElementsIf(
      holds(0, ({ kind, bits }) => kind === "vector" && bits < 32),
      0,
      (type) => withCount(type, Math.ceil(32 / type.element.bits)),
    )
    .lower();
}
