// Runs selected integer code, as llc prints it. It follows the Arm manual, and shares no code with the selector.
export const asUintN = (bits, value) => BigInt.asUintN(bits, value);
export const asIntN = (bits, value) => BigInt.asIntN(bits, value);
const ones = (bits) => (1n << BigInt(bits)) - 1n;
const rotate = (value, by, bits) => asUintN(bits, (value >> by) | (value << (BigInt(bits) - by)));

/** Memory holds a function of the address, which every bit of the address changes. */
export const loaded = (address, bits) => asUintN(64, address * 0x9e3779b97f4a7c15n) >> BigInt(64 - bits);

function logicalImmediate(field, bits) {
  const size = field >> 12n ? 64 : 2 ** ((~field & 63n).toString(2).length - 1);
  const element = rotate(ones((field & BigInt(size - 1)) + 1n), (field >> 6n) & BigInt(size - 1), size);
  return element * (ones(bits) / ones(size));
}

function shifted(value, kind, by, bits) {
  const own = asUintN(bits, value);
  return asUintN(bits, [own << by, own >> by, asIntN(bits, own) >> by, rotate(own, by, bits)][Number(kind)]);
}

const extended = (value, option) => (option & 4n ? asIntN : asUintN)(8 << Number(option & 3n), value);

function flagsOf(result, bits, carry = false, overflow = false) {
  return { n: asIntN(bits, result) < 0n, z: asUintN(bits, result) === 0n, c: carry, v: overflow };
}

function sum(left, right, subtracts, bits) {
  const [other, carry] = subtracts ? [~right, 1n] : [right, 0n];
  const [unsigned, signed] = [asUintN, asIntN].map((as) => as(bits, left) + as(bits, other) + carry);
  return { value: unsigned, flags: flagsOf(unsigned, bits, unsigned > ones(bits), signed !== asIntN(bits, signed)) };
}

function holds(code, { n, z, c, v }) {
  return [z, c, n, v, c && !z, n === v, n === v && !z][Number(code >> 1n)] !== ((code & 1n) === 1n);
}

const LOGIC = {
  AND: (a, b) => a & b,
  BIC: (a, b) => a & ~b,
  ORR: (a, b) => a | b,
  ORN: (a, b) => a | ~b,
  EOR: (a, b) => a ^ b,
  EON: (a, b) => a ^ ~b,
};

function arithmetic(name, form, [left, right, modifier], bits) {
  if (form === "rs") right = shifted(right, modifier >> 6n, modifier & 63n, bits);
  if (form === "rx") right = extended(right, modifier >> 3n) << (modifier & 7n);
  if (form === "ri") right = name in LOGIC ? logicalImmediate(right, bits) : right << modifier;
  if (!(name in LOGIC)) return sum(left, right, name === "SUB", bits);
  const value = LOGIC[name](left, right);
  return { value, flags: flagsOf(value, bits) };
}

function bitfield(kind, inputs, bits) {
  const [source, right, top] = inputs.slice(-3);
  const [width, place] = top >= right ? [top - right + 1n, 0n] : [top + 1n, BigInt(bits) - right];
  const field = (kind === "S" ? asIntN : asUintN)(Number(width), top >= right ? source >> right : source);
  return (field << place) | (kind === "" ? inputs[0] & ~(ones(width) << place) : 0n);
}

function load(size, form, [base, offset, isSigned, isScaled], bits) {
  const bytes = BigInt(size / 8);
  const index = form === "roW" ? (isSigned ? asIntN : asUintN)(32, offset) : offset;
  return asUintN(bits, loaded(base + index * (form === "ui" || isScaled ? bytes : 1n), size));
}

/** Gives a `value`, `flags`, or whether a branch `isTaken`. */
function execute(opcode, inputs, flags) {
  const [a, b, c, d] = inputs;
  const bits = /X(?!.*W)|64/.test(opcode.replace(/^EXTR|ro[WX]$/, "")) || /^[SU]M...L/.test(opcode) ? 64 : 32;
  const value = (result) => ({ value: asUintN(bits, result) });
  let match;
  // A copy may be coalesced away, so the upper half of a W register is whatever its X register held.
  if (opcode === "COPY") return { value: a };
  if (opcode === "SUBREG_TO_REG" || opcode === "INSERT_SUBREG") return { value: b };
  if (opcode === "IMPLICIT_DEF") return { value: 0xdeadbeefdeadbeefn };
  if (/^MOVi(32|64)imm$/.test(opcode)) return value(a);
  if ((match = /^(ADD|SUB|AND|BIC|ORR|ORN|EOR|EON)(S?)[WX](r[risx])$/.exec(opcode))) {
    const result = arithmetic(match[1], match[3], inputs, bits);
    return { ...value(result.value), flags: match[2] ? result.flags : undefined };
  }
  if ((match = /^([SU]?)BFM[WX]ri$/.exec(opcode))) return value(bitfield(match[1], inputs, bits));
  if (/^EXTR[WX]rri$/.test(opcode)) return value(((a << BigInt(bits)) | asUintN(bits, b)) >> c);
  if ((match = /^([SU]?)M(ADD|SUB)[WXL]rrr$/.exec(opcode))) {
    const [x, y] = [a, b].map((factor) => (match[1] ? (match[1] === "S" ? asIntN : asUintN)(32, factor) : factor));
    return value(match[2] === "ADD" ? c + x * y : c - x * y);
  }
  if ((match = /^CS(EL|INC|INV|NEG)[WX]r$/.exec(opcode)))
    return value(holds(c, flags) ? a : { EL: b, INC: b + 1n, INV: ~b, NEG: -b }[match[1]]);
  if ((match = /^CCM([PN])[WX][ri]$/.exec(opcode))) {
    const given = { n: (c & 8n) > 0n, z: (c & 4n) > 0n, c: (c & 2n) > 0n, v: (c & 1n) > 0n };
    return { flags: holds(d, flags) ? sum(a, b, match[1] === "P", bits).flags : given };
  }
  if ((match = /^LDU?R[WX](ui|i|ro[WX])$/.exec(opcode))) return value(load(bits, match[1], inputs, bits));
  if (/^TBN?Z[WX]$/.test(opcode)) return { isTaken: ((a >> b) & 1n) === (opcode.includes("N") ? 1n : 0n) };
  if (/^CBN?Z[WX]$/.test(opcode)) return { isTaken: (asUintN(bits, a) !== 0n) === opcode.includes("N") };
  if (opcode === "Bcc") return { isTaken: holds(a, flags) };
  throw new Error(`${opcode} has no meaning here`);
}

/** Runs a function's first block on `$x0`, `$x1` and so on. Gives "taken" if it branches, and else `$x0`. */
export function runSelected(mir, args) {
  const registers = new Map(args.map((value, index) => [`$${index}`, value])).set("$zr", 0n);
  const nameOf = (operand) => operand.replace(/^\$[wx]/, "$").replace(/[:.].*/, "");
  let flags;
  const block = mir.slice(mir.indexOf("bb.0:")).split(/^ {2}bb\.1:|^\.\.\./m)[0];
  for (const [, result, opcode, operands] of block.matchAll(
    /^ {4}(?:(?:dead )?(\S+) = )?(?:[a-z]+ )*([A-Z]\w*) ?(.*)/gm,
  )) {
    if (opcode === "B" || opcode === "RET_ReallyLR") break;
    const inputs = operands
      .split(" :: ")[0]
      .split(", ")
      .map((operand) => (/^-?\d+$/.test(operand) ? BigInt(operand) : registers.get(nameOf(operand))));
    const effect = execute(opcode, inputs, flags);
    if (effect.isTaken) return "taken";
    if (result) registers.set(nameOf(result), effect.value);
    flags = effect.flags ?? flags;
  }
  return registers.get("$0");
}
