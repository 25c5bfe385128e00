// The selector folds chains of casts, masks and shifts into branches, compares, operands and addresses. Seeded chains
// must compute the same once they are selected.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Dice } from "../../passes/generate/dice.ts";
import { runLlc } from "../../passes/tools/llc/llc.testkit.ts";
import { asIntN, asUintN, loaded, runSelected } from "./aarch64-machine.testkit.ts";

const FUNCTIONS = 400;
const INPUTS = 12;

const BINARY = {
  G_AND: (a, b) => a & b,
  G_OR: (a, b) => a | b,
  G_XOR: (a, b) => a ^ b,
  G_ADD: (a, b) => a + b,
  G_SUB: (a, b) => a - b,
  G_MUL: (a, b) => a * b,
  G_SHL: (a, b) => a << b,
  G_LSHR: (a, b) => a >> b,
  G_ASHR: (a, b, bits) => asIntN(bits, a) >> b,
};
const ORDERS = { eq: [0], ne: [-1, 1], lt: [-1], le: [-1, 0], gt: [1], ge: [0, 1] };

/** Writes a function. Each value is its register, its width, and what it is for given arguments. */
class Chains {
  readonly lines = [];
  readonly dice;

  constructor(seed) {
    this.dice = new Dice(seed);
  }

  define(bits, text, evaluate, type = `s${bits}`) {
    const name = `%v${this.lines.length}`;
    this.lines.push(`${name}:gpr(${type}) = ${text}`);
    return { name, bits, at: (args) => asUintN(bits, evaluate(args)) };
  }

  constant(bits, value) {
    return this.define(bits, `G_CONSTANT i${bits} ${asIntN(bits, BigInt(value))}`, () => BigInt(value));
  }

  binary(opcode, a, b) {
    return this.define(a.bits, `${opcode} ${a.name}, ${b.name}`, (args) =>
      BINARY[opcode](a.at(args), b.at(args), a.bits),
    );
  }

  cast(opcode, bits, { name, bits: from, at }) {
    return this.define(bits, `${opcode} ${name}`, (args) => (opcode === "G_SEXT" ? asIntN(from, at(args)) : at(args)));
  }

  oneBit(bits) {
    return this.constant(bits, 1n << BigInt(this.dice.below(bits)));
  }

  mask(bits) {
    const { dice } = this;
    if (dice.chance(25)) return this.oneBit(bits);
    return this.constant(
      bits,
      dice.chance(50) ? dice.pick([0, 1, -1, 2, 4, 8, 0xff, 0xffff, 0xffffffff]) : dice.integer(bits),
    );
  }

  extension(bits, depth) {
    const from = this.dice.pick(bits === 64 ? [8, 16, 32, 32] : [8, 16]);
    const source = from === 32 ? this.value(32, depth) : this.cast("G_TRUNC", from, this.value(32, depth));
    const opcode = this.dice.word("G_ZEXT G_ZEXT G_SEXT G_ANYEXT");
    const wide = this.cast(opcode, bits, source);
    // The new bits of G_ANYEXT are undefined, so none is kept.
    if (opcode !== "G_ANYEXT") return wide;
    return this.binary("G_AND", wide, this.constant(bits, asUintN(from, this.dice.integer(from))));
  }

  value(bits, depth = 1 + this.dice.below(4)) {
    const { dice } = this;
    if (depth === 0) {
      const index = dice.below(3);
      return this.define(bits, `COPY $${bits === 64 ? "x" : "w"}${index}`, (args) => args[index]);
    }
    const inner = () => this.value(bits, depth - 1);
    const kind = dice.word("extend extend extend shift shift shift mask mask truncate inRegister binary negate");
    if (kind === "extend") return this.extension(bits, depth - 1);
    if (kind === "truncate" && bits === 32) return this.cast("G_TRUNC", 32, this.value(64, depth - 1));
    if (kind === "negate") return this.binary("G_SUB", this.constant(bits, 0), inner());
    if (kind === "binary") return this.binary(dice.word("G_ADD G_SUB G_AND G_OR G_XOR"), inner(), inner());
    if (kind === "shift")
      return this.binary(
        dice.word("G_SHL G_LSHR G_ASHR"),
        inner(),
        this.constant(64, dice.below(dice.pick([5, bits]))),
      );
    if (kind === "inRegister") {
      const [{ name, at }, kept] = [inner(), dice.pick([1, 8, 16, bits / 2])];
      return this.define(bits, `G_SEXT_INREG ${name}, ${kept}`, (args) => asIntN(kept, at(args)));
    }
    const [a, b] = dice.chance(80) ? [inner(), this.mask(bits)] : [this.mask(bits), inner()];
    return this.binary(dice.word("G_AND G_AND G_XOR G_XOR G_ADD G_MUL"), a, b);
  }

  compare(predicate, a, b) {
    const read = predicate.startsWith("s") ? asIntN : asUintN;
    return this.define(32, `G_ICMP intpred(${predicate}), ${a.name}, ${b.name}`, (args) => {
      const order = Math.sign(Number(read(a.bits, a.at(args)) - read(a.bits, b.at(args))));
      return BigInt(ORDERS[predicate.slice(-2)].includes(order));
    });
  }

  /** 0 or 1. */
  condition(kind = this.dice.word("bit sign compare compare compare both"), bits = this.dice.pick([32, 64])) {
    const { dice } = this;
    if (kind === "both") return this.binary(dice.word("G_AND G_OR"), this.condition(), this.condition());
    const value = this.value(bits);
    if (kind === "bit")
      return this.compare(dice.word("eq ne"), this.binary("G_AND", value, this.oneBit(bits)), this.constant(bits, 0));
    if (kind === "sign") return this.compare(dice.word("slt sge sgt"), value, this.constant(bits, -dice.below(2)));
    const predicate = dice.word("eq ne slt sle sgt sge ult ule ugt uge");
    return this.compare(predicate, value, dice.chance(50) ? this.mask(bits) : this.value(bits));
  }

  branch({ name, at }) {
    this.lines.push(`G_BRCOND ${name}, %bb.2`, "G_BR %bb.1", "bb.1:", "RET_ReallyLR", "bb.2:", "RET_ReallyLR");
    return (result, args) => (result === "taken") === (at(args) === 1n);
  }

  result({ name, bits, at }) {
    const register = bits === 64 ? "$x0" : "$w0";
    this.lines.push(`${register} = COPY ${name}`, `RET_ReallyLR implicit ${register}`);
    return (result, args) => asUintN(bits, result) === at(args);
  }
}

/** Each ends a function, and gives a test of what it does. */
const USES = {
  "a test of one bit": (chains) => chains.branch(chains.condition("bit")),
  "a test of the sign": (chains) => chains.branch(chains.condition("sign")),
  "a branch": (chains) => chains.branch(chains.condition()),
  "an operand": (chains, bits) =>
    chains.result(
      chains.binary(chains.dice.word("G_ADD G_SUB G_AND G_OR G_XOR"), chains.value(bits), chains.value(bits)),
    ),
  "a select"(chains, bits) {
    const choice = () => (chains.dice.chance(30) ? chains.mask(bits) : chains.value(bits, 1));
    const [condition, a, b] = [chains.condition(), choice(), choice()];
    const evaluate = (args) => (condition.at(args) ? a : b).at(args);
    return chains.result(chains.define(bits, `G_SELECT ${condition.name}, ${a.name}, ${b.name}`, evaluate));
  },
  "an address"(chains, bits) {
    const { dice } = chains;
    const scale = (index) =>
      dice.chance(50)
        ? chains.binary("G_SHL", index, chains.constant(64, Math.log2(bits / 8)))
        : chains.binary("G_MUL", index, chains.constant(index.bits, bits / 8));
    const offset = dice.pick([
      () => chains.value(64),
      () => scale(chains.value(64)),
      () => chains.cast(dice.word("G_ZEXT G_SEXT"), 64, scale(chains.value(32))),
    ])();
    const base = chains.define(64, "COPY $x0", (args) => args[0], "p0");
    const sum = (args) => base.at(args) + offset.at(args);
    const address = chains.define(64, `G_PTR_ADD ${base.name}, ${offset.name}`, sum, "p0");
    const load = `G_LOAD ${address.name} :: (load (s${bits}))`;
    return chains.result(chains.define(bits, load, (args) => loaded(address.at(args), bits)));
  },
};

for (const [use, finish] of Object.entries(USES)) {
  test(`a chain that is folded into ${use} keeps its value`, async () => {
    const functions = Array.from({ length: FUNCTIONS }, (_, seed) => {
      const chains = new Chains(seed);
      const isRight = finish(chains, chains.dice.pick([32, 64]));
      const body = ["bb.0:", ...chains.lines].map((line) => `${line.startsWith("bb.") ? "  " : "    "}${line}\n`);
      const text = `---\nname: f${seed}\nlegalized: true\nregBankSelected: true\nbody: |\n${body.join("")}...\n`;
      return { text, isRight, dice: chains.dice };
    });
    const input = functions.map(({ text }) => text).join("");
    const { stdout, stderr } = await runLlc(input, ["-run-pass=instruction-select", "-verify-machineinstrs"]);
    const outputs = stdout.split(/^name:/m).slice(1);
    assert.equal(outputs.length, FUNCTIONS, stderr);
    for (const [index, { text, isRight, dice }] of functions.entries()) {
      const selected = outputs[index].slice(outputs[index].indexOf("body:"));
      for (let tried = 0; tried < INPUTS; tried++) {
        const args = [0, 1, 2].map(() => asUintN(64, dice.integer(64)));
        if (!isRight(runSelected(selected, args), args)) assert.fail(`with ${args.join(", ")}:\n${text}${selected}`);
      }
    }
  });
}
