// The instructions that put an integer in a register. Each step works on the result of the one before.
import { countOnes, leadingZeros, lowBits, type Subtarget, trailingZeros } from "mirlit/target";

/** A step without an immediate takes the value so far as both sources. ADD_UW adds it to zero. */
export type Step = readonly [opcode: string, immediate?: bigint];
export type Recipe = readonly Step[];

const signed = (value: bigint, bits: number = 64): bigint => BigInt.asIntN(bits, value);
const unsigned = (value: bigint, bits: number = 64): bigint => BigInt.asUintN(bits, value);
const fits = (value: bigint, bits: number): boolean => signed(value, bits) === value;
const isUnsignedWord = (value: bigint): boolean => unsigned(value, 32) === value;

function wordRecipe(value: bigint, is64Bit: boolean): Recipe {
  const low = signed(value, 12);
  const high = unsigned((value - low) >> 12n, 20);
  if (high === 0n) return [["ADDI", low]];
  if (low === 0n) return [["LUI", high]];
  const wraps = is64Bit && !fits(value - low, 32);
  return [
    ["LUI", high],
    [wraps ? "ADDIW" : "ADDI", low],
  ];
}

/** Peels off the low twelve bits and the zeros above them, until a word is left. */
function plainRecipe(value: bigint, subtarget: Subtarget): Recipe {
  if (subtarget.has("zbs") && countOnes(64, value) === 1 && (!fits(value, 32) || value === 0x800n)) {
    return [["BSETI", BigInt(trailingZeros(64, value))]];
  }
  if (fits(value, 32)) return wordRecipe(value, subtarget.has("64bit"));
  const low = signed(value, 12);
  const rest = signed(value - low);
  const addLow: Recipe = low === 0n ? [] : [["ADDI", low]];
  if (fits(rest, 32)) return [...plainRecipe(rest, subtarget), ...addLow];

  const isWord = (top: bigint): boolean => fits(top, 32) || (subtarget.has("zba") && isUnsignedWord(top));
  const zeros = BigInt(trailingZeros(64, rest));
  // LUI supplies twelve of the zeros for nothing.
  const shift = zeros > 12n && !fits(rest >> zeros, 12) && isWord(rest >> (zeros - 12n)) ? zeros - 12n : zeros;
  const top = rest >> shift;
  const zeroExtends = isWord(top) && !fits(top, 32);
  return [
    ...plainRecipe(zeroExtends ? signed(top, 32) : top, subtarget),
    [zeroExtends ? "SLLI_UW" : "SLLI", shift],
    ...addLow,
  ];
}

/** Another value, and the steps that turn it into the wanted one. */
type Detour = readonly [start: bigint, ...steps: Step[]];

function byClearingTop(value: bigint, subtarget: Subtarget): Detour[] {
  const zeros = leadingZeros(64, value);
  const raised = value << BigInt(zeros);
  const lower: Step = ["SRLI", BigInt(zeros)];
  const detours: Detour[] = [
    [raised | lowBits(zeros), lower],
    [raised, lower],
  ];
  return zeros === 32 && subtarget.has("zba") ? [...detours, [signed(value, 32), ["ADD_UW"]]] : detours;
}

function bySingleBits(value: bigint): Detour[] {
  const change = (opcode: string, start: bigint): Detour => {
    const places = Array.from({ length: 64 }, (_, place) => BigInt(place)).filter(
      (place) => ((value ^ start) >> place) & 1n,
    );
    return [start, ...places.map((place): Step => [opcode, place])];
  };
  return [change("BSETI", value & lowBits(31)), change("BCLRI", value | ~lowBits(31))];
}

const MULTIPLIERS = [
  [3n, "SH1ADD"],
  [5n, "SH2ADD"],
  [9n, "SH3ADD"],
] as const;

function byMultiplying(value: bigint): Detour[] {
  const productOf = (product: bigint, ...more: Step[]): Detour[] =>
    MULTIPLIERS.filter(([factor]) => product % factor === 0n && fits(product / factor, 32)).map(([factor, opcode]) => [
      product / factor,
      [opcode],
      ...more,
    ]);
  const low = signed(value, 12);
  return [...productOf(value), ...productOf(signed(value - low), ["ADDI", low])].slice(0, 1);
}

/** For a value whose zeros all lie within a few places, counting around the ends. */
function byRotating(value: bigint, opcode: string): Detour[] {
  const [ones, upperOnes] = [trailingZeros(64, ~value), trailingZeros(32, ~value >> 32n)];
  const distance = BigInt(ones > 0 && ones + leadingZeros(64, ~value) > 52 ? 64 - ones : 32 - upperOnes);
  const start = signed((value << distance) | (unsigned(value) >> (64n - distance)));
  return fits(start, 12) ? [[start, [opcode, distance]]] : [];
}

/** In order of preference among those of one length. */
function detoursTo(value: bigint, subtarget: Subtarget): Detour[] {
  const has = (feature: string): boolean => subtarget.has(feature);
  const toBoundary = (value & 0xfffn) - 0x800n;
  const when = (condition: boolean, ...detours: Detour[]): Detour[] => (condition ? detours : []);
  return [
    ...when((value & 0x1800n) === 0x1000n && (value & 0xfffn) !== 0n, [value - toBoundary, ["ADDI", toBoundary]]),
    ...(value > 0n
      ? byClearingTop(value, subtarget)
      : byClearingTop(~value, subtarget).map((detour): Detour => [...detour, ["XORI", -1n]])),
    ...when(has("zbkb") && signed(value, 32) === value >> 32n, [value >> 32n, ["PACK"]]),
    ...when(has("zbs"), ...bySingleBits(value)),
    ...when(has("zba"), ...byMultiplying(value)),
    ...when(has("zbb") || has("xtheadbb"), ...byRotating(value, has("zbb") ? "RORI" : "TH_SRRI")),
  ];
}

/** For a signed value that fits a register. The first step starts from zero. */
export function recipeFor(value: bigint, subtarget: Subtarget): Recipe {
  const follow = ([start, ...steps]: Detour): Recipe =>
    start === 0n && steps[0][0] === "BSETI" ? steps : [...plainRecipe(signed(start), subtarget), ...steps];
  let best = plainRecipe(value, subtarget);
  if (best.length > 1 && (value & 0xfffn) !== 0n && (value & 1n) === 0n) {
    const zeros = BigInt(trailingZeros(64, value));
    const shifted = follow([value >> zeros, ["SLLI", zeros]]);
    // Both steps then have compressed forms.
    const isSmaller = fits(value >> zeros, 6) && !subtarget.has("lui-addi-fusion");
    if (isSmaller || shifted.length < best.length) best = shifted;
  }
  if (best.length <= 2) return best;
  for (const detour of detoursTo(value, subtarget)) {
    const recipe = follow(detour);
    if (recipe.length < best.length) best = recipe;
  }
  const [first, second, ...rest] = best;
  const shiftsOne = first[0] === "ADDI" && first[1] === 1n && second[0] === "SLLI";
  return shiftsOne && rest.length > 0 && subtarget.has("zbs") ? [["BSETI", second[1]], ...rest] : best;
}

/** How many instructions it takes to add the low word to a shifted copy of itself. Absent if that cannot give the value. */
export function costWithSecondRegister(value: bigint, subtarget: Subtarget): number | undefined {
  const low = signed(value, 32);
  const high = signed(value - low);
  if (low === 0n) return undefined;
  const isShiftedCopy = high === signed(low << BigInt(trailingZeros(64, high) - trailingZeros(64, low)));
  return isShiftedCopy || (subtarget.has("zba") && low === value >> 32n)
    ? recipeFor(low, subtarget).length + 2
    : undefined;
}
