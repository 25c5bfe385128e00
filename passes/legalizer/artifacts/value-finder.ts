// Traces a range of bits back through artifacts, to a register that holds just those bits.
import { definitionOf, resultIndex, skipCopies, sourcesOf } from "../../mir/analysis/definitions.ts";
import type { Instruction } from "../../mir/instruction.ts";
import type { Register } from "../../mir/registers.ts";
import { vector } from "../../mir/types.ts";
import type { Legalization } from "../hooks.ts";

/** The bits lie in `register`, from `offset` on. */
interface Place {
  readonly register: Register;
  readonly offset: number;
}

export interface UnmergeResult {
  readonly unmerge: Instruction;
  readonly index: number;
}

export class ValueFinder {
  readonly #cx: Legalization;
  /** The furthest register met that holds exactly the bits. Like LLVM's, it lasts from one `unmergeResultIn` to the next. */
  #best: Register | undefined;

  constructor(cx: Legalization) {
    this.#cx = cx;
  }

  /** Another register of the same type, with the same value. */
  earlierCopyOf(register: Register): Register | undefined {
    this.#best = undefined;
    const found = this.#trace(register);
    return found !== undefined && found !== register && this.#cx.typeOf(found) === this.#cx.typeOf(register)
      ? found
      : undefined;
  }

  unmergeResultIn(register: Register): UnmergeResult | undefined {
    const found = this.#trace(register);
    const unmerge = found === undefined ? undefined : definitionOf(this.#cx.fn, found);
    return unmerge?.opcode === "G_UNMERGE_VALUES" ? { unmerge, index: resultIndex(unmerge, found!) } : undefined;
  }

  #trace(start: Register): Register | undefined {
    const { fn, typeOf } = this.#cx;
    const size = typeOf(start).bits;
    // An unmerge's result is the answer only where nothing further back is.
    let unmerged: { exact: Register | undefined; isLatest: boolean } | undefined;
    let place: Place = { register: start, offset: 0 };
    for (;;) {
      const register = skipCopies(fn, place.register);
      const definition = definitionOf(fn, register);
      if (definition?.opcode === "G_UNMERGE_VALUES") {
        const { bits } = typeOf(register);
        const isExact = place.offset === 0 && size === bits;
        unmerged = { exact: isExact ? register : unmerged?.exact, isLatest: isExact };
        const source = definition.register(definition.operands.length - 1);
        place = { register: source, offset: place.offset + resultIndex(definition, register) * bits };
        continue;
      }
      const next = definition ? this.#stepBack(definition, place.offset, size) : this.#best;
      if (typeof next === "object") place = next;
      else return next ?? (unmerged && (unmerged.isLatest ? unmerged.exact : (this.#best ?? unmerged.exact)));
    }
  }

  /** Where the bits lie in the instruction's sources, or else the end of the search. */
  #stepBack(definition: Instruction, offset: number, size: number): Place | Register | undefined {
    const { typeOf } = this.#cx;
    const within = (register: Register, at: number): Place | Register | undefined => {
      const { bits } = typeOf(register);
      if (at + size > bits) return this.#best;
      if (size === bits) this.#best = register;
      return { register, offset: at };
    };
    switch (definition.opcode) {
      case "G_CONCAT_VECTORS": {
        const { bits } = typeOf(definition.register(1));
        return within(definition.register(1 + Math.floor(offset / bits)), offset % bits);
      }
      case "G_BUILD_VECTOR":
        return this.#elements(definition, offset, size) ?? this.#best;
      case "G_INSERT": {
        const [container, inserted] = sourcesOf(definition);
        const from = Number(definition.operand(3, "immediate").value);
        const until = from + typeOf(inserted).bits;
        if (offset + size <= from || until <= offset) return { register: container, offset };
        return from <= offset && offset + size <= until ? within(inserted, offset - from) : undefined;
      }
      case "G_TRUNC":
      case "G_ANYEXT":
      case "G_SEXT":
      case "G_ZEXT":
        return typeOf(definition.register(1)).kind === "scalar" ? within(definition.register(1), offset) : this.#best;
      default:
        return this.#best;
    }
  }

  /** One element, or a legal vector that it builds of several. */
  #elements(built: Instruction, offset: number, size: number): Register | undefined {
    const { build, rules, typeOf } = this.#cx;
    const element = typeOf(built.register(1));
    const [first, count] = [offset / element.bits, size / element.bits];
    if (!Number.isInteger(first) || !Number.isInteger(count)) return undefined;
    if (count === 1) return built.register(1 + first);
    if (count === built.operands.length - 1) return built.register(0);
    const type = vector(count, element);
    if (!rules.isLegal("G_BUILD_VECTOR", type, element)) return undefined;
    return build.before(built).merge(type, sourcesOf(built).slice(first, first + count));
  }
}
