// Metadata nodes, renumbered as LLVM does: in the order that a walk from their users reaches them.
import type { Metadata } from "./module.ts";
import { inside, render, splitAtCommas, type Tokens } from "./tokens.ts";

const REFERENCE = /^!\d+$/;

const PLAIN_LOCATION = /^line: (?:0|[1-9]\d{0,9})(?:, column: [1-9]\d{0,9})?, scope: (!\d+)(?:, inlinedAt: (!\d+))?$/;

/** LLVM walks a node's operands, whose order is not always that of the fields. Fields not named come last. */
const SCOPE_FIRST = /^DI(Location|LocalVariable|GlobalVariable|Label|ImportedEntity|CommonBlock)$/;
const FIELD_ORDER = ["file", "scope", "type", "baseType", "unit", "declaration", "retainedNodes", "containingType"];

export class MetadataTable {
  readonly #outer: MetadataTable | undefined;
  /** By the input's reference, such as `!7`: what follows the `=`. */
  readonly #definitions = new Map<string, Tokens>();
  readonly #firstWithText = new Map<string, string>();
  /** A node that is not `distinct` is the same node as an earlier one that reads the same. */
  readonly #sameAs = new Map<string, string>();
  /** The number that each node prints with, in rising order. */
  readonly #numbers = new Map<string, number>();
  readonly #byNumber: string[] = [];
  readonly #nodes = new Map<string, Metadata>();
  readonly #firstNumber: number;
  /** By content, the input's references to the locations that have a number and are not `distinct`. */
  #locations: ReadonlyMap<string, string> | undefined;

  /** A function's `machineMetadataNodes` make a table inside the module's. */
  constructor(outer?: MetadataTable) {
    this.#outer = outer;
    this.#firstNumber = outer ? outer.#byNumber.length : 0;
  }

  define(reference: string, tokens: Tokens): void {
    this.#definitions.set(reference, tokens);
    const text = render(tokens, (word) => this.#sameAs.get(word) ?? word);
    if (tokens[0]?.text === "distinct" || tokens.some((token) => token.text === reference)) return;
    const first = this.#firstWithText.get(text);
    if (first) this.#sameAs.set(reference, first);
    else this.#firstWithText.set(text, reference);
  }

  get isEmpty(): boolean {
    return this.#definitions.size === 0;
  }

  has(reference: string): boolean {
    return this.#definitions.has(reference) || (this.#outer?.has(reference) ?? false);
  }

  definition(reference: string): Tokens | undefined {
    return this.#definitions.get(reference);
  }

  /** Numbers the nodes that these words refer to, and all that they reach. */
  reach(words: readonly string[]): void {
    const pending = words.toReversed();
    for (let word = pending.pop(); word !== undefined; word = pending.pop()) {
      const reference = this.#sameAs.get(word) ?? word;
      const tokens = this.#definitions.get(reference);
      if (!tokens || this.#numbers.has(reference) || kindOf(tokens) === "DIExpression") continue;
      this.#numbers.set(reference, this.#firstNumber + this.#byNumber.push(reference) - 1);
      for (const operand of operandsOf(tokens).toReversed()) pending.push(operand);
    }
  }

  /** Keeps the nodes that only machine code uses. Locations need no number, since MIR can spell them in place. */
  keep(references: Iterable<string>): void {
    for (const reference of references) {
      const tokens = this.#definitions.get(reference);
      if (tokens) this.reach(this.#isPlainLocation(tokens) ? operandsOf(tokens) : [reference]);
    }
  }

  /** MIR's own spelling of a location is stricter than IR's. */
  #isPlainLocation(tokens: Tokens): boolean {
    const match = kindOf(tokens) === "DILocation" && PLAIN_LOCATION.exec(render(contentOf(tokens)));
    if (!match) return false;
    const [scope, inlinedAt] = [match[1], match[2]].map((word) => word && kindOf(this.#definitions.get(word) ?? []));
    return /^DI(Subprogram|LexicalBlock(File)?)$/.test(scope) && (!inlinedAt || inlinedAt === "DILocation");
  }

  /** The node that the input calls `reference`. */
  node(word: string): Metadata | undefined {
    if (this.#outer?.has(word)) return this.#outer.node(word);
    const reference = this.#sameAs.get(word) ?? word;
    const tokens = this.#definitions.get(reference);
    if (!tokens) return undefined;
    if (!this.#nodes.has(reference)) {
      if (this.#outer) this.reach([reference]);
      const content = render(contentOf(tokens), this.respell);
      const kind = kindOf(tokens);
      const number = this.#numbers.get(reference);
      this.#nodes.set(
        reference,
        number === undefined ? this.inline(kind, content) : { reference: `!${number}`, kind, content },
      );
    }
    return this.#nodes.get(reference);
  }

  /** A node that is spelled where it is used, unless the module has it. Equal ones are the same object. */
  inline(kind: string, content: string): Metadata {
    if (this.#outer) return this.#outer.inline(kind, content);
    const numbered = kind === "DILocation" ? this.#numberedLocations().get(content) : undefined;
    if (numbered) return this.node(numbered)!;
    const reference = `!${kind}(${content})`;
    if (!this.#nodes.has(reference)) this.#nodes.set(reference, { reference, kind, content });
    return this.#nodes.get(reference)!;
  }

  #numberedLocations(): ReadonlyMap<string, string> {
    return (this.#locations ??= new Map(
      this.#byNumber.flatMap((reference) => {
        const tokens = this.#definitions.get(reference)!;
        return tokens[0]?.text === "!DILocation" ? [[render(contentOf(tokens), this.respell), reference] as const] : [];
      }),
    ));
  }

  /** The node that a field of `node` refers to by number. */
  field(node: Metadata, name: string): Metadata | undefined {
    const number = new RegExp(`(?:^|, )${name}: !(\\d+)`).exec(node.content)?.[1];
    if (number === undefined) return undefined;
    const index = Number(number) - this.#firstNumber;
    return index < 0 ? this.#outer?.field(node, name) : this.node(this.#byNumber[index]);
  }

  /** Any word of IR, with a reference renumbered. */
  readonly respell = (word: string): string => {
    if (word[0] !== "!" || !REFERENCE.test(word)) return word;
    if (this.#outer?.has(word)) return this.#outer.respell(word);
    const number = this.#numbers.get(this.#sameAs.get(word) ?? word);
    if (number !== undefined) return `!${number}`;
    const tokens = this.#definitions.get(word);
    return tokens && kindOf(tokens) === "DIExpression" ? render(tokens) : word;
  };

  /** The definition of each numbered node. */
  lines(): string[] {
    return this.#byNumber.map((at) => `${this.respell(at)} = ${render(this.#definitions.get(at)!, this.respell)}`);
  }
}

function withoutDistinct(tokens: Tokens): Tokens {
  return tokens[0]?.text === "distinct" ? tokens.slice(1) : tokens;
}

function kindOf(tokens: Tokens): string {
  return withoutDistinct(tokens)[0]?.text.slice(1) || "tuple";
}

export function contentOf(tokens: Tokens): Tokens {
  return inside(withoutDistinct(tokens), 1);
}

function operandsOf(tokens: Tokens): string[] {
  const fields = splitAtCommas(contentOf(tokens));
  const rank = (field: Tokens): number => FIELD_ORDER.indexOf(field[0]?.text) + 1 || FIELD_ORDER.length + 1;
  if (!SCOPE_FIRST.test(kindOf(tokens))) fields.sort((a, b) => rank(a) - rank(b));
  return fields.flatMap((field) => field.map((token) => token.text).filter((word) => REFERENCE.test(word)));
}
