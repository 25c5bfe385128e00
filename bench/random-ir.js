// Seeded random LLVM IR that is rich in what selectors fold: constants, extensions, compares, addresses and shuffles.

const INTEGERS = ["i8", "i16", "i32", "i32", "i32", "i64", "i64", "i64"];
const FLOATS = ["half", "float", "float", "double", "double"];
const INTEGER_VECTORS = ["<8 x i8>", "<16 x i8>", "<4 x i16>", "<8 x i16>", "<2 x i32>", "<4 x i32>", "<2 x i64>"];
const FLOAT_VECTORS = ["<4 x half>", "<8 x half>", "<2 x float>", "<4 x float>", "<2 x double>"];
const ALL = [...INTEGERS, ...INTEGERS, ...FLOATS, ...INTEGER_VECTORS, ...FLOAT_VECTORS, "ptr", "ptr", "i128", "fp128"];
const BITS = { half: 16, float: 32, double: 64, fp128: 128, ptr: 64 };
const words = (text) => text.split(" ");

const elementOf = (type) => /x (\w+)>/.exec(type)?.[1] ?? type;
const countOf = (type) => Number(/^<(\d+)/.exec(type)?.[1] ?? 1);
const bitsOf = (type) => countOf(type) * (BITS[elementOf(type)] ?? Number(elementOf(type).slice(1)));
const withElement = (type, element) => (countOf(type) > 1 ? `<${countOf(type)} x ${element}>` : element);
const isInteger = (type) => elementOf(type).startsWith("i");

class FunctionWriter {
  lines = [];
  parameters = [];
  #count = 0;
  #known = [];

  constructor(random) {
    this.random = random;
  }

  pick = (choices) => choices[Math.floor(this.random() * choices.length)];
  below = (limit) => Math.floor(this.random() * limit);

  emit(type, text) {
    const name = `%v${this.#count++}`;
    this.lines.push(`  ${name} = ${text}`);
    this.#known.push([type, name]);
    return name;
  }

  constant(type) {
    const element = elementOf(type);
    if (element !== type) {
      const lanes = () => Array.from({ length: countOf(type) }, () => `${element} ${this.constant(element)}`);
      return this.random() < 0.7 ? `splat (${element} ${this.constant(element)})` : `<${lanes().join(", ")}>`;
    }
    if (type === "ptr") return this.pick(["@near", "@far", "@weak", "@table", "@callee", "null"]);
    if (type === "fp128") return "0xL00000000000000004000000000000000";
    if (!isInteger(type)) return this.pick(words("0.0 -0.0 1.0 -2.5 0.125 100.0 1025.0 -31.0 3.0"));
    const power = 1n << BigInt(this.below(bitsOf(type)));
    const small = BigInt(this.below(9));
    const choices = [
      0n,
      1n,
      -1n,
      small,
      small,
      -small,
      255n,
      65535n,
      0xffffffffn,
      power,
      power - 1n,
      -power,
      small * power,
      BigInt(this.below(70000)),
    ];
    return String(BigInt.asIntN(bitsOf(type), this.pick(choices)));
  }

  value(type, depth) {
    const reusable = this.#known.filter(([other]) => other === type);
    if (reusable.length > 0 && this.random() < 0.12) return this.pick(reusable)[1];
    if (depth > 0) return this.emit(type, this.#expression(type, depth - 1));
    const name = `%p${this.parameters.length}`;
    this.parameters.push(`${type} ${name}`);
    return name;
  }

  operand(type, depth) {
    return this.random() < 0.35 ? this.constant(type) : this.value(type, this.below(depth + 1));
  }

  typed = (type, depth) => `${type} ${this.value(type, depth)}`;

  ordering = (type, choices) =>
    countOf(type) === 1 && bitsOf(type) <= 64 && this.random() < 0.15 ? this.pick(choices) : "";

  #expression(type, depth) {
    const forms = [
      () => this.#load(type, depth),
      () =>
        `select i1 ${this.value("i1", depth + 1)}, ${type} ${this.operand(type, depth)}, ${type} ${this.operand(type, depth)}`,
    ];
    if (elementOf(type) === "i1") return this.#condition(type, depth);
    if (this.random() < 0.22) return this.pick(forms)();
    if (type === "ptr") return this.#address(depth);
    if (countOf(type) > 1 && this.random() < 0.3) return this.#rearranged(type, depth);
    if (this.random() < 0.35) return this.#converted(type, depth);
    return isInteger(type) ? this.#integer(type, depth) : this.#float(type, depth);
  }

  #load(type, depth) {
    const ordering = this.ordering(type, ["monotonic", "acquire", "seq_cst"]);
    return `load ${ordering && "atomic"} ${type}, ${this.typed("ptr", depth)} ${ordering}, align ${bitsOf(type) / 8}`;
  }

  #condition(type, depth) {
    if (type === "i1" && depth > 0 && this.random() < 0.3) {
      return `${this.pick(["and", "or", "or", "xor"])} ${this.typed("i1", depth)}, ${this.value("i1", depth)}`;
    }
    const compared = this.pick(ALL.filter((other) => countOf(other) === countOf(type)));
    const test =
      isInteger(compared) || compared === "ptr"
        ? `icmp ${this.pick(words("eq ne eq ne slt sgt sge sle ult ugt ule uge"))}`
        : `fcmp ${this.pick(words("oeq one ogt oge olt ole ord uno ueq une ugt uge ult ule"))}`;
    return `${test} ${this.typed(compared, depth)}, ${this.random() < 0.3 ? "zeroinitializer" : this.operand(compared, depth)}`;
  }

  #address(depth) {
    if (this.random() < 0.1)
      return this.pick([() => "alloca [8 x i64]", () => `inttoptr ${this.typed("i64", depth)} to ptr`])();
    const index = this.pick(["i32", "i64"]);
    return `getelementptr ${this.pick([...INTEGERS, "i128"])}, ptr ${this.operand("ptr", depth)}, ${index} ${this.operand(index, depth + 1)}`;
  }

  #rearranged(type, depth) {
    const [element, count] = [elementOf(type), countOf(type)];
    if (this.random() < 0.4)
      return `insertelement ${type} ${this.random() < 0.3 ? "poison" : this.value(type, depth)}, ${this.typed(element, depth)}, i32 ${this.below(count)}`;
    const source = this.pick(ALL.filter((other) => other !== element && elementOf(other) === element));
    const [start, step] = [this.below(countOf(source)), this.below(4)];
    const lane = (index) => `i32 ${(step === 3 ? this.below(64) : start + index * step) % (2 * countOf(source))}`;
    const mask = Array.from({ length: count }, (_, index) => lane(index));
    return `shufflevector ${this.typed(source, depth)}, ${this.typed(source, depth)}, <${count} x i32> <${mask.join(", ")}>`;
  }

  #converted(type, depth) {
    const from = this.pick(
      [...ALL, withElement(type, "i1")].filter(
        (other) =>
          other !== type &&
          (countOf(other) === countOf(type) || elementOf(other) === type || bitsOf(other) === bitsOf(type)),
      ),
    );
    if (elementOf(from) === type) {
      if (isInteger(type) && this.random() < 0.3)
        return `call ${type} @llvm.vector.reduce.${this.pick(words("add smax umin and"))}(${this.typed(from, depth)})`;
      return `extractelement ${this.typed(from, depth)}, i32 ${this.below(countOf(from))}`;
    }
    if (from === "ptr")
      return type === "i64" ? `ptrtoint ${this.typed(from, depth)} to i64` : `freeze ${this.typed(type, depth)}`;
    const grows = bitsOf(from) < bitsOf(type);
    let opcodes = isInteger(from) ? ["sitofp", "uitofp"] : ["fptosi", "fptoui"];
    if (countOf(from) !== countOf(type)) opcodes = ["bitcast"];
    else if (isInteger(from) && isInteger(type)) opcodes = grows ? ["sext", "zext"] : ["trunc"];
    else if (!isInteger(from) && !isInteger(type)) opcodes = [grows ? "fpext" : "fptrunc"];
    else if (bitsOf(from) === bitsOf(type)) opcodes.push("bitcast");
    return `${this.pick(opcodes)} ${this.typed(from, Math.max(depth, elementOf(from) === "i1" ? 1 : 0))} to ${type}`;
  }

  #call(name, type, arity, depth) {
    return `call ${type} @llvm.${name}(${Array.from({ length: arity }, () => this.typed(type, this.below(depth + 1))).join(", ")})`;
  }

  #integer(type, depth) {
    const roll = this.random();
    if (roll < 0.06) return this.#call(this.pick(["ctpop", "bitreverse"]), type, 1, depth);
    if (roll < 0.14) return this.#call(this.pick(words("smin umax sadd.sat usub.sat")), type, 2, depth);
    if (roll < 0.16) return this.#call(this.pick(["fshl", "fshr"]), type, 3, depth);
    if (roll < 0.2 && INTEGERS.includes(type)) {
      return `atomicrmw ${this.pick(words("add sub and or xchg umax"))} ${this.typed("ptr", depth)}, ${this.typed(type, depth)} ${this.pick(["monotonic", "acq_rel"])}`;
    }
    if (roll < 0.4) {
      const amount = `${elementOf(type)} ${this.below(this.pick([5, bitsOf(elementOf(type))]))}`;
      return `${this.pick(["shl", "shl", "lshr", "ashr"])} ${this.typed(type, depth)}, ${countOf(type) > 1 ? `splat (${amount})` : amount.split(" ")[1]}`;
    }
    const opcode = this.pick(words("add add add sub sub mul mul and and or or xor xor sdiv urem shl lshr ashr"));
    return `${opcode} ${type} ${this.random() < 0.1 ? this.constant(type) : this.value(type, depth)}, ${this.operand(type, depth)}`;
  }

  #float(type, depth) {
    const roll = this.random();
    if (roll < 0.1) return `fneg ${this.typed(type, depth)}`;
    if (roll < 0.25) return this.#call(this.pick(words("fabs sqrt floor rint round trunc")), type, 1, depth);
    if (roll < 0.35) return this.#call(this.pick(words("maxnum minimum copysign")), type, 2, depth);
    if (roll < 0.45) return this.#call("fma", type, 3, depth);
    return `${this.pick(words("fadd fsub fmul fdiv"))} ${this.pick(["", "fast"])} ${this.typed(type, depth)}, ${this.operand(type, depth)}`;
  }

  store() {
    const type = this.pick(ALL);
    const ordering = this.ordering(type, ["monotonic", "release"]);
    const text = `store ${ordering && "atomic"} ${type} ${this.operand(type, 2)}, ${this.typed("ptr", this.below(3))} ${ordering}, align ${bitsOf(type) / 8}`;
    this.lines.push(`  ${text}`);
  }

  /** A branch around some work, and a phi that joins the two ways. */
  diamond(type) {
    const [skipped, condition] = [this.operand(type, 1), this.value("i1", 1 + this.below(3))];
    this.lines.push(`  br i1 ${condition}, label %taken, label %joined`, "taken:");
    this.store();
    const taken = this.value(type, 2);
    this.lines.push("  br label %joined", "joined:");
    return this.emit(type, `phi ${type} [${skipped}, %entry], [${taken}, %taken]`);
  }
}

const GLOBALS = `@near = dso_local global i64 0
@far = external global i64
@weak = extern_weak global i32
@table = internal global [4096 x i64] zeroinitializer
declare void @callee()
`;

export function randomModule(seed, count) {
  let state = seed;
  const random = () => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    return (Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35) >>> 0) / 2 ** 32;
  };
  const functions = Array.from({ length: count }, (_, index) => {
    const writer = new FunctionWriter(random);
    const type = writer.pick(ALL);
    if (random() < 0.3) writer.store();
    const result = random() < 0.3 ? writer.diamond(type) : writer.value(type, 1 + writer.below(4));
    const heading = `define ${type} @f${index}(${writer.parameters.join(", ")}) ${random() < 0.1 ? "optsize" : ""} {`;
    return [heading, "entry:", ...writer.lines, `  ret ${type} ${result}`, "}\n"].join("\n");
  });
  return GLOBALS + functions.join("");
}
