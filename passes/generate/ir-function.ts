// Seeded random LLVM IR that is rich in what selectors fold: constants, extensions, compares, addresses and shuffles.
import { FLOAT_PREDICATES, INT_PREDICATES } from "../mir/operands.ts";
import { Dice } from "./dice.ts";
import { elementOf, IR_OPERATIONS, splat, vectorTypes, withElement } from "./ir-operations.ts";

/** One that is listed twice comes twice as often. */
const SCALARS = "i8 i16 i32 i32 i32 i32 i64 i64 i64 i64 i128 half float float double double fp128 ptr ptr".split(" ");
const VECTORS = vectorTypes("8xi8 16xi8 4xi16 8xi16 2xi32 4xi32 2xi64 4xhalf 8xhalf 2xfloat 4xfloat 2xdouble");
const BITS: Readonly<Record<string, number>> = { half: 16, float: 32, double: 64, fp128: 128, ptr: 64 };

const countOf = (type: string): number => Number(/^<(\d+)/.exec(type)?.[1] ?? 1);
const bitsOf = (type: string): number => countOf(type) * (BITS[elementOf(type)] ?? Number(elementOf(type).slice(1)));
const isInteger = (type: string): boolean => elementOf(type).startsWith("i");

/** What a module of these functions must start with. */
export const IR_GLOBALS: string = `@near = dso_local global i64 0
@far = external global i64
@weak = extern_weak global i32
@table = internal global [4096 x i64] zeroinitializer
declare void @callee()
`;

/** The definition of a function named `random_SEED`. */
export function randomIrFunction(seed: number, { vectors = true } = {}): string {
  const dice = new Dice(seed);
  const types = [...SCALARS, ...SCALARS, ...(vectors ? VECTORS : [])];
  const writer = new IrWriter(dice, types);
  const type = dice.pick(types);
  if (dice.chance(30)) writer.store();
  const result = dice.chance(30) ? writer.diamond(type) : writer.value(type, 1 + dice.below(4));
  const heading = `define ${type} @random_${seed}(${writer.parameters.join(", ")}) ${dice.chance(10) ? "optsize " : ""}{`;
  return [heading, "entry:", ...writer.lines, `  ret ${type} ${result}`, "}\n"].join("\n");
}

/** Writes expression trees from the root down. `depth` bounds what lies below a value, and leaves are parameters. */
class IrWriter {
  readonly lines: string[] = [];
  readonly parameters: string[] = [];
  readonly #values: { readonly type: string; readonly name: string }[] = [];
  readonly #dice: Dice;
  readonly #types: readonly string[];

  constructor(dice: Dice, types: readonly string[]) {
    this.#dice = dice;
    this.#types = types;
  }

  value(type: string, depth: number): string {
    const reusable = this.#values.filter((value) => value.type === type);
    if (reusable.length > 0 && this.#dice.chance(12)) return this.#dice.pick(reusable).name;
    if (depth > 0) return this.#emit(type, this.#expression(type, depth - 1));
    return `%p${this.parameters.push(`${type} %p${this.parameters.length + 1}`)}`;
  }

  store(): void {
    const type = this.#dice.pick(this.#types);
    this.lines.push(`  store ${type} ${this.#operand(type, 2)}, ${this.#typed("ptr", this.#dice.below(3))}`);
  }

  /** A branch around some work, and a phi that joins the two ways. */
  diamond(type: string): string {
    const [skipped, condition] = [this.#operand(type, 1), this.value("i1", 1 + this.#dice.below(3))];
    this.lines.push(`  br i1 ${condition}, label %taken, label %joined`, "taken:");
    this.store();
    const taken = this.value(type, 2);
    this.lines.push("  br label %joined", "joined:");
    return this.#emit(type, `phi ${type} [${skipped}, %entry], [${taken}, %taken]`);
  }

  #emit(type: string, text: string): string {
    const name = `%v${this.#values.length}`;
    this.lines.push(`  ${name} = ${text}`);
    this.#values.push({ type, name });
    return name;
  }

  #typed(type: string, depth: number): string {
    return `${type} ${this.value(type, depth)}`;
  }

  #operand(type: string, depth: number): string {
    return this.#dice.chance(35) ? this.#constant(type) : this.value(type, this.#dice.below(depth + 1));
  }

  #constant(type: string): string {
    const [dice, element] = [this.#dice, elementOf(type)];
    if (element !== type && dice.chance(70)) return splat(type, this.#constant(element));
    if (element !== type) return this.#lanes(type, () => this.#constant(element));
    if (type === "ptr") return dice.word("@near @far @weak @table @callee null");
    if (type === "fp128") return "0xL00000000000000004000000000000000";
    if (!isInteger(type)) return dice.word("0.0 -0.0 1.0 -2.5 0.125 100.0 1025.0 -31.0 3.0");
    const [small, power] = [BigInt(dice.below(9)), 1n << BigInt(dice.below(bitsOf(type)))];
    const value = dice.pick([small, -small, power - 1n, -power, small * power, dice.integer(bitsOf(type))]);
    return String(BigInt.asIntN(bitsOf(type), value));
  }

  #lanes(type: string, lane: (index: number) => string | number): string {
    return `<${Array.from({ length: countOf(type) }, (_, index) => `${elementOf(type)} ${lane(index)}`).join(", ")}>`;
  }

  #expression(type: string, depth: number): string {
    const dice = this.#dice;
    const operand = (of: string = type): string => `${of} ${this.#operand(of, depth)}`;
    if (elementOf(type) === "i1") return this.#condition(type, depth);
    if (dice.chance(12)) return `load ${type}, ${this.#typed("ptr", depth)}`;
    if (dice.chance(12)) return `select ${this.#typed("i1", depth + 1)}, ${operand()}, ${operand()}`;
    if (type === "ptr" && dice.chance(10)) return `inttoptr ${operand("i64")} to ptr`;
    if (type === "ptr") return `getelementptr ${dice.pick(SCALARS)}, ${operand()}, ${operand(dice.word("i32 i64"))}`;
    if (countOf(type) > 1 && dice.chance(30)) return this.#rearranged(type, depth);
    if (dice.chance(35)) return this.#converted(type, depth);
    if (dice.chance(25)) return this.#listed(type, depth);
    const first = this.#typed(type, depth);
    if (isInteger(type) && dice.chance(25))
      return `${dice.word("shl shl lshr ashr")} ${first}, ${splat(type, dice.below(dice.pick([5, bitsOf(elementOf(type))])))}`;
    const opcode = isInteger(type) ? dice.word("add add sub mul and or xor") : `${dice.word("fadd fsub fmul")} fast`;
    return `${opcode} ${first}, ${this.#operand(type, depth)}`;
  }

  /** Any operation of the table that gives its own type. */
  #listed(type: string, depth: number): string {
    const { text } = this.#dice.pick(IR_OPERATIONS.filter((each) => each.type === type && each.result === type));
    return text.replace(/%\w+/g, (name) => this.value({ "%p": "ptr", "%n": "i32" }[name] ?? type, depth));
  }

  #condition(type: string, depth: number): string {
    const dice = this.#dice;
    if (depth > 0 && dice.chance(30))
      return `${dice.word("and or xor")} ${this.#typed(type, depth)}, ${this.value(type, depth)}`;
    const of = dice.pick(this.#types.filter((other) => countOf(other) === countOf(type)));
    const isFloat = !isInteger(of) && of !== "ptr";
    const test = isFloat ? `fcmp ${dice.pick(FLOAT_PREDICATES)}` : `icmp ${dice.pick(INT_PREDICATES)}`;
    return `${test} ${this.#typed(of, depth)}, ${dice.chance(30) ? "zeroinitializer" : this.#operand(of, depth)}`;
  }

  #rearranged(type: string, depth: number): string {
    const [dice, element] = [this.#dice, elementOf(type)];
    if (dice.chance(40))
      return `insertelement ${this.#typed(type, depth)}, ${this.#typed(element, depth)}, i32 ${dice.below(countOf(type))}`;
    const source = dice.pick(this.#types.filter((other) => other !== element && elementOf(other) === element));
    const [start, step] = [dice.below(countOf(source)), dice.below(4)];
    const mask = withElement(type, "i32");
    const lanes = this.#lanes(mask, (at) => (step === 3 ? dice.below(64) : start + at * step) % (2 * countOf(source)));
    return `shufflevector ${this.#typed(source, depth)}, ${this.#typed(source, depth)}, ${mask} ${lanes}`;
  }

  #converted(type: string, depth: number): string {
    const fits = (other: string): boolean =>
      countOf(other) === countOf(type) || elementOf(other) === type || bitsOf(other) === bitsOf(type);
    const sources = [...this.#types, withElement(type, "i1")].filter((other) => other !== type && other !== "ptr");
    const from = this.#dice.pick(sources.filter(fits));
    const source = this.#typed(from, Math.max(depth, elementOf(from) === "i1" ? 1 : 0));
    if (elementOf(from) === type) return `extractelement ${source}, i32 ${this.#dice.below(countOf(from))}`;
    return `${this.#dice.word(casts(from, type))} ${source} to ${type}`;
  }
}

function casts(from: string, to: string): string {
  if (countOf(from) !== countOf(to)) return "bitcast";
  if (isInteger(from) !== isInteger(to)) return isInteger(from) ? "sitofp uitofp" : "fptosi fptoui";
  if (bitsOf(from) < bitsOf(to)) return isInteger(to) ? "sext zext" : "fpext";
  return isInteger(to) ? "trunc" : "fptrunc";
}
