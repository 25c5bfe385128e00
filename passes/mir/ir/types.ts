import { FLOAT_LAYOUTS } from "../floats.ts";
import { MAX_NESTING } from "../limits.ts";
import { isFloatFormat } from "./float-text.ts";
import type { IrType } from "./module.ts";
import { inside, skip, splitAtCommas, type Tokens } from "./tokens.ts";

export const UNSIZED: IrType = { kind: "unsized" };

/** Reads IR types, and knows the module's named ones. */
export class TypeReader {
  /** By name with its `%`: what follows `= type`. */
  readonly definitions = new Map<string, Tokens>();
  readonly #named = new Map<string, IrType>();
  #depth = 0;

  /** The type that starts at `index`, if one does, and the index after it. */
  read(tokens: Tokens, index: number = 0): { type: IrType; end: number } | undefined {
    let type = this.#base(tokens, index);
    if (!type) return undefined;
    let end = skip(tokens, tokens[index].text === "target" ? index + 1 : index);
    // `ptr addrspace(1)`, and the `i8 addrspace(1)*` of older IR.
    while (tokens[end]?.text === "addrspace" || tokens[end]?.text === "*") {
      const hasSpace = tokens[end].text === "addrspace";
      type = { kind: "pointer", addressSpace: hasSpace ? Number(tokens[end + 2]?.text) || 0 : 0 };
      end = hasSpace ? skip(tokens, end + 1) : end;
      if (tokens[end]?.text === "*") end++;
    }
    return { type, end };
  }

  typeOf(tokens: Tokens): IrType {
    return this.read(tokens)?.type ?? UNSIZED;
  }

  #base(tokens: Tokens, index: number): IrType | undefined {
    const word = tokens[index]?.text ?? "";
    if (/^[ib]\d+$/.test(word)) return { kind: "integer", bits: Number(word.slice(1)) };
    if (isFloatFormat(word)) return { kind: "float", bits: FLOAT_LAYOUTS[word].bits };
    if (word === "ptr") return { kind: "pointer", addressSpace: 0 };
    if (/^(void|label|metadata|token|opaque|target|x86_amx)$/.test(word)) return UNSIZED;
    if (this.definitions.has(word)) return this.#byName(word);
    const content = inside(tokens, index);
    if (word === "{") return this.#struct(content, false);
    if (word !== "[" && word !== "<") return undefined;
    if (content[0]?.text === "{") return this.#struct(inside(content, 0), true);
    const [count, times, ...element] = content[0]?.text === "vscale" ? content.slice(2) : content;
    if (times?.text !== "x") return undefined;
    return { kind: word === "[" ? "array" : "vector", count: Number(count.text) || 0, element: this.#inner(element) };
  }

  #struct(content: Tokens, packed: boolean): IrType {
    return { kind: "struct", packed, fields: splitAtCommas(content).map((field) => this.#inner(field)) };
  }

  #byName(name: string): IrType {
    if (!this.#named.has(name)) {
      this.#named.set(name, UNSIZED); // What it is when it holds itself.
      this.#named.set(name, this.#inner(this.definitions.get(name)!));
    }
    return this.#named.get(name)!;
  }

  #inner(tokens: Tokens): IrType {
    const type = ++this.#depth > MAX_NESTING ? UNSIZED : this.typeOf(tokens);
    this.#depth--;
    return type;
  }
}
