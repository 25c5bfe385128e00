// Traces a range of bits back through artifacts, to a register that holds just those bits.
import {
  definitionOf,
  definitionThroughCopies,
  resultIndex,
  skipCopies,
  sourcesOf,
} from "../../mir/analysis/definitions.ts";
import type { Instruction } from "../../mir/instruction.ts";
import type { Register } from "../../mir/registers.ts";
import { hasTrait } from "../../target/opcodes.ts";
import { vector } from "../../target/types.ts";
import type { Legalization } from "../hooks.ts";

/** What one instruction tells of the bits. */
type Lead =
  /** They lie in `register`, from `offset` on. */
  | { readonly kind: "follow"; readonly register: Register; readonly offset: number }
  /** The search ends, with a register that holds just those bits if it knows one. */
  | { readonly kind: "end"; readonly register: Register | undefined };

const follow = (register: Register, offset: number): Lead => ({ kind: "follow", register, offset });
const end = (register?: Register): Lead => ({ kind: "end", register });

export interface UnmergeResult {
  readonly unmerge: Instruction;
  readonly index: number;
}

/** A cast further up that holds the same range of bits, with no better answer on the way. */
interface Shortcut {
  readonly offset: number;
  readonly size: number;
  readonly to: Instruction;
}

/** Without these, asking about every cast of a long run would take quadratic time. */
const shortcuts = new WeakMap<Instruction, Shortcut>();
const LONG_RUN = 32;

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
    if (found === undefined || found === register) return undefined;
    return this.#cx.typeOf(found) === this.#cx.typeOf(register) ? found : undefined;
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
    let place = { register: start, offset: 0 };
    // The bound ends a ring, which a function that does not track liveness may hold.
    for (let steps = fn.registers.count; steps >= 0; steps--) {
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
      const lead = definition ? this.#stepBack(definition, place.offset, size) : end(this.#best);
      if (lead.kind === "follow") place = lead;
      else return lead.register ?? (unmerged && (unmerged.isLatest ? unmerged.exact : (this.#best ?? unmerged.exact)));
    }
    return undefined;
  }

  #stepBack(definition: Instruction, offset: number, size: number): Lead {
    const { typeOf } = this.#cx;
    switch (definition.opcode) {
      case "G_CONCAT_VECTORS": {
        const { bits } = typeOf(definition.register(1));
        return this.#within(definition.register(1 + Math.floor(offset / bits)), offset % bits, size);
      }
      case "G_BUILD_VECTOR":
        return end(this.#elements(definition, offset, size) ?? this.#best);
      case "G_INSERT": {
        const [container, inserted] = sourcesOf(definition);
        const from = Number(definition.operand(3, "immediate").value);
        const until = from + typeOf(inserted).bits;
        if (offset + size <= from || until <= offset) return follow(container, offset);
        return from <= offset && offset + size <= until ? this.#within(inserted, offset - from, size) : end();
      }
      default:
        return hasTrait(definition.opcode, "resize") ? this.#throughCasts(definition, offset, size) : end(this.#best);
    }
  }

  #within(register: Register, offset: number, size: number): Lead {
    const { bits } = this.#cx.typeOf(register);
    if (offset + size > bits) return end(this.#best);
    if (size === bits) this.#best = register;
    return follow(register, offset);
  }

  /** Follows a run of scalar casts to its top, for as long as they hold the bits. */
  #throughCasts(first: Instruction, offset: number, size: number): Lead {
    const { fn, typeOf } = this.#cx;
    const holdsBits = (cast: Instruction | undefined): cast is Instruction => {
      const source = cast?.block && hasTrait(cast.opcode, "resize") ? typeOf(cast.register(1)) : undefined;
      return source?.kind === "scalar" && offset + size <= source.bits;
    };
    const path: Instruction[] = [];
    let lastExact = -1;
    for (let cast: Instruction | undefined = first; holdsBits(cast); ) {
      if (path.push(cast) > fn.registers.count) return end();
      if (typeOf(cast.register(1)).bits === size) {
        this.#best = cast.register(1);
        lastExact = path.length - 1;
      }
      const far: Shortcut | undefined = shortcuts.get(cast);
      const isUsable: boolean = far?.offset === offset && far.size === size && holdsBits(far.to);
      cast = isUsable ? far!.to : definitionThroughCopies(fn, cast.register(1));
    }
    const top = path.pop();
    if (path.length > LONG_RUN) {
      for (const [at, cast] of path.entries())
        shortcuts.set(cast, { offset, size, to: at < lastExact && lastExact < path.length ? path[lastExact] : top! });
    }
    return top ? follow(top.register(1), offset) : end(this.#best);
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
