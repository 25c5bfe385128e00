// What one load or store may move, which depends on the address space, and how others are cut to that.
import {
  isPowerOfTwo,
  powerOfTwoCeiling,
  type Query,
  type Strategy,
  type Subtarget,
  s32,
  scalar,
  type Type,
  withCount,
} from "mirlit/target";
import { widenLoad } from "./custom.ts";
import { asWords, fillsRegisters, Space } from "./types.ts";

/** Buffers, their descriptors, and 32-bit constant addresses. */
export function needsOwnInstructions({ types: [value, address] }: Query): boolean {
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

/** The selector takes a value of over 64 bits only as a vector of words or double words. */
function needsBitcast({ kind, bits, element }: Type): boolean {
  if (kind === "vector" && element.kind === "pointer") return true;
  return bits > 64 && (kind !== "vector" || (element.bits !== 32 && element.bits !== 64));
}

function hasAccessOf(bits: number, subtarget: Subtarget): boolean {
  return bits === 96 ? subtarget.has("ci-insts") : bits >= 8 && isPowerOfTwo(bits);
}

/** `bits` and `widest` are sizes in memory: of this access, and of the widest that the machine has. */
function accessOf(query: Query, subtarget: Subtarget) {
  const [value, { addressSpace: space }] = query.types;
  const [access] = query.memory;
  return { ...access, value, space, bits: access.type.bits, widest: widestAccess(query, subtarget), subtarget };
}
type Access = ReturnType<typeof accessOf>;

export function isOneAccess(query: Query, subtarget: Subtarget): boolean {
  const { value, space, bits, align, widest } = accessOf(query, subtarget);
  if (!fillsRegisters(value, subtarget) || needsBitcast(value)) return false;
  if (bits !== value.bits && (value.kind === "vector" || value.bits !== 32)) return false;
  if (bits > widest || !hasAccessOf(bits, subtarget)) return false;
  return 8 * align >= bits || allowsAlignment(bits, space, align, subtarget);
}

function isBetterAsWords({ value, type: stored, subtarget }: Access): boolean {
  const { kind, bits, element } = value;
  if (bits !== stored.bits) return kind === "vector" && bits <= 32;
  if (needsBitcast(value) && fillsRegisters(value, subtarget)) return true;
  const hasOddLanes = kind === "vector" && element.bits !== 16 && element.bits % 32 !== 0;
  const makesWords = bits <= 32 || (bits % 32 === 0 && bits <= 1024);
  return hasOddLanes && makesWords && (stored.kind !== "vector" || stored === value);
}

/** Reading on to a power of two is safe if the alignment covers it. */
function canWidenLoad({ space, bits, align, ordering, widest, subtarget }: Access): boolean {
  if (ordering || isPowerOfTwo(bits) || hasAccessOf(bits, subtarget) || bits >= widest) return false;
  const rounded = powerOfTwoCeiling(bits);
  const isFast = space === Space.Global || space === Space.Constant || align >= 4;
  return 8 * align >= rounded && isFast && allowsAlignment(rounded, space, align, subtarget);
}

function mustSplit({ value, bits, widest, subtarget }: Access): boolean {
  if (value.kind === "vector" && value.bits > bits) return true;
  return bits > widest || !hasAccessOf(32 * Math.ceil(bits / 32), subtarget);
}

function scalarPart({ value, bits, align, widest }: Access): Type {
  return scalar(value.bits > bits ? bits : bits > widest ? widest : 8 * align);
}

function vectorPart({ value, bits, widest }: Access): Type {
  if (bits > widest) {
    const count =
      widest % value.element.bits === 0 ? widest / value.element.bits : value.count / Math.floor(bits / widest);
    return Number.isInteger(count) && count < value.count ? withCount(value, count) : value.element;
  }
  if (value.bits > bits || isPowerOfTwo(value.bits)) return value.element;
  return withCount(value, Math.floor(powerOfTwoCeiling(value.bits) / 2 / value.element.bits));
}

const splitsVector = (access: Access): boolean => access.value.kind === "vector" && mustSplit(access);
const isPartlyAccessed = ({ value, bits }: Access): boolean => value.kind !== "vector" && value.bits > 32 && bits <= 32;
const isWithinWord = ({ value }: Access): boolean => value.kind === "vector" && value.bits < 32;

export function toOneAccess(subtarget: Subtarget): Strategy {
  const of = (query: Query): Access => accessOf(query, subtarget);
  const holds = (test: (access: Access) => boolean) => (query: Query) => test(of(query));
  return (list) =>
    list
      .bitcastIf(holds(isBetterAsWords), 0, asWords)
      .customIf((query) => query.opcode === "G_LOAD" && canWidenLoad(of(query)), widenLoad)
      .fewerElementsIf(holds(splitsVector), 0, (_, query) => vectorPart(of(query)))
      .narrowScalarIf(holds(mustSplit), 0, (_, query) => scalarPart(of(query)))
      .narrowScalarIf(holds(isPartlyAccessed), 0, s32)
      .moreElementsIf(holds(isWithinWord), 0, (type) => withCount(type, Math.ceil(32 / type.element.bits)));
}
