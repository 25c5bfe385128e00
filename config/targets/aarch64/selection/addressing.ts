// The addressing modes of loads and stores.
import {
  type ComplexMatch,
  type ComplexParts,
  type ComplexPattern,
  Flag,
  type Instruction,
  immediate,
  knownBitsOf,
  type Register,
  type Selection,
  use,
} from "mirlit/target";
import { alignmentOfGlobal, flagged, referenceFlags } from "../linkage.ts";
import { inGeneralRegister } from "./copies.ts";
import { extensionOf, isWorthFolding, onRegister } from "./operands.ts";
import { bothOrders } from "./registers.ts";

function fitsScaled(offset: bigint, bytes: number): boolean {
  return offset >= 0n && offset % BigInt(bytes) === 0n && offset < 4096n * BigInt(bytes);
}

function constantOffset(selection: Selection, address: Register): { base: Register; offset: bigint } | undefined {
  const sum = selection.def(address, "G_PTR_ADD");
  const offset = sum && selection.exactConstant(sum.register(2));
  return sum && offset !== undefined ? { base: sum.register(1), offset } : undefined;
}

/** `[base, #-256…255]` */
function unscaled(selection: Selection, address: Register): ComplexMatch | undefined {
  const sum = constantOffset(selection, address);
  return sum && BigInt.asIntN(9, sum.offset) === sum.offset ? [use(sum.base), immediate(sum.offset)] : undefined;
}

/** `[page, :lo12:symbol]`, which the linker scales, so the symbol must be aligned. */
function pageOffset(selection: Selection, address: Register, bytes: number): ComplexMatch | undefined {
  const low = selection.def(address, "G_ADD_LOW");
  const page = low && selection.def(low.register(1), "ADRP");
  const symbol = page?.operands[1];
  if (!page || symbol?.kind !== "global" || selection.settings.codeModel !== "small") return undefined;
  const { global, offset } = symbol;
  if (global.threadLocal || offset % BigInt(bytes) !== 0n || alignmentOfGlobal(selection, global) < bytes)
    return undefined;
  return [use(page.register(0)), flagged(symbol, "pageoff", "nc", ...referenceFlags(selection, global))];
}

/** `[base, #offset]`, scaled by the access size. Declines an offset that only `unscaled` can fold. */
export function scaledOffset(
  selection: Selection,
  user: Instruction,
  address: Register,
  bytes: number,
): ComplexMatch | undefined {
  const isDarwinPrefetch = user.opcode === "G_AARCH64_PREFETCH" && selection.fn.subtarget.triple.isDarwin;
  const symbolic = isDarwinPrefetch ? undefined : pageOffset(selection, address, bytes);
  if (symbolic) return symbolic;
  const sum = constantOffset(selection, address);
  const folded = sum && fitsScaled(sum.offset, bytes) ? sum : undefined;
  if (!folded && unscaled(selection, address)) return undefined;
  const { base, offset } = folded ?? { base: address, offset: 0n };
  return [selection.def(base, "G_FRAME_INDEX")?.operands[1] ?? use(base), immediate(offset / BigInt(bytes))];
}

/** A shift is free in an addressing mode, except that shifts by 1 and 4 are slow with `addr-lsl-slow-14`. */
function isWorthFoldingIntoAddress(selection: Selection, folded: Instruction): boolean {
  if (selection.hasOneUse(folded.register(0)) || selection.optimizesForSize) return true;
  const shift = folded.opcode === "G_PTR_ADD" ? selection.sourceDef(folded.register(2)) : folded;
  const amount = shift?.opcode === "G_SHL" ? selection.constant(shift.register(2)) : undefined;
  if (amount === undefined) return isWorthFolding(selection, folded);
  return !(selection.has("addr-lsl-slow-14") && (amount === 1n || amount === 4n));
}

/** Matches `x * bytes`, as a G_SHL or G_MUL, and returns x. */
function scaledIndex(selection: Selection, scaling: Instruction | undefined, bytes: number): Register | undefined {
  const isShift = scaling?.opcode === "G_SHL";
  if (!scaling || (!isShift && scaling.opcode !== "G_MUL") || bytes === 1) return undefined;
  const orders = bothOrders(scaling).slice(0, isShift ? 1 : 2);
  const [index, factor] = orders.find(([, second]) => selection.constant(second) !== undefined) ?? orders[0];
  const isRightScale = selection.constant(factor) === BigInt(isShift ? Math.log2(bytes) : bytes);
  return isRightScale && isWorthFoldingIntoAddress(selection, scaling) ? index : undefined;
}

/** Whether the offset fits an ADD immediate. A shifted one counts only if a single MOVZ cannot build it. */
function isBetterAdded(offset: bigint): boolean {
  if ((offset & ~0xfffn) === 0n) return true;
  return (offset & ~0xfff000n) === 0n && (offset & 0xf000n) !== 0n && (offset & 0xff0000n) !== 0n;
}

function registerOffset(sum: Instruction, index: Register, isSigned: boolean, isScaled: boolean): ComplexParts {
  return [use(sum.register(1)), use(index), [immediate(Number(isSigned)), immediate(Number(isScaled))]];
}

/** `[base, xN]` and `[base, xN, lsl #scale]` */
function wideIndex(selection: Selection, address: Register, bits: number): ComplexMatch | undefined {
  const sum = selection.sourceDef(address, "G_PTR_ADD");
  if (!sum) return undefined;
  const offset = selection.constant(sum.register(2));
  if (offset !== undefined && (fitsScaled(offset, bits / 8) || isBetterAdded(offset) || isBetterAdded(-offset)))
    return undefined;
  const index = scaledIndex(selection, selection.sourceDef(sum.register(2)), bits / 8);
  if (index && isWorthFoldingIntoAddress(selection, sum)) return registerOffset(sum, index, false, true);
  const isOnlyUser = sum.register(0) === address && selection.hasOneUse(address);
  return isOnlyUser ? registerOffset(sum, sum.register(2), false, false) : undefined;
}

/** The addressing mode scales in 64 bits, so a 32-bit shift or multiply folds only if it cannot wrap. */
function keepsAllBits(selection: Selection, scaling: Instruction, index: Register, bytes: number): boolean {
  if (selection.bitsOf(index) !== 32) return false;
  if (scaling.flags & Flag.NoUnsignedWrap) return true;
  const greatest = BigInt.asUintN(32, ~knownBitsOf(selection.fn, index, selection.settings).zeros);
  return greatest * BigInt(bytes) < 2n ** 32n;
}

/** `[base, wN, sxtw]` and `[base, wN, uxtw]`, scaled or not. */
function narrowIndex(selection: Selection, address: Register, bits: number): ComplexMatch | undefined {
  const sum = selection.sourceDef(address, "G_PTR_ADD");
  const offset = sum && selection.sourceDef(sum.register(2));
  if (!sum || !offset || !isWorthFoldingIntoAddress(selection, sum)) return undefined;
  const mode = (index: Register, isSigned: boolean, isScaled: boolean): ComplexMatch => {
    const place = isScaled ? selection.def(address)! : sum;
    return () =>
      registerOffset(
        sum,
        selection.before(place, () => inGeneralRegister(selection, index, 32)),
        isSigned,
        isScaled,
      );
  };

  if (offset.opcode === "G_ZEXT") {
    const scaling = selection.def(offset.register(1));
    const index = scaledIndex(selection, scaling, bits / 8);
    if (index && keepsAllBits(selection, scaling!, index, bits / 8)) return mode(index, false, true);
  }
  const index = scaledIndex(selection, offset, bits / 8);
  const extension = extensionOf(selection, index ? selection.sourceDef(index) : offset);
  if (extension?.bits !== 32 || !isWorthFoldingIntoAddress(selection, offset)) return undefined;
  return mode(extension.source, extension.isSigned, index !== undefined);
}

export const ADDRESS_PATTERNS: Readonly<Record<string, ComplexPattern>> = {
  selectAddrModeIndexed: (selection, { instruction, index }, bits) =>
    scaledOffset(selection, instruction, instruction.register(index), bits / 8),
  selectAddrModeXRO: onRegister(wideIndex),
  selectAddrModeWRO: onRegister(narrowIndex),
  ...Object.fromEntries([8, 16, 32, 64, 128].map((bits) => [`selectAddrModeUnscaled${bits}`, onRegister(unscaled)])),
};
