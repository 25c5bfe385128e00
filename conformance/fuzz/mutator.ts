// Damages a seed in a few places. It knows no syntax, only which tokens look alike.
import type { Dice } from "../../passes/generate/dice.ts";
import type { Seed, Subject } from "./subject.ts";

type Mutation = (tokens: string[], at: number, dice: Dice) => unknown;
type Replacement = (token: string, dice: Dice, tokens: readonly string[]) => string;

const TOKEN = /[A-Za-z_][\w-]*|\d\w*| +|[^]/gu;

const NUMBERS = `0 1 2 3 7 8 16 31 32 33 63 64 65 127 128 255 256 -1 -0 00 65535 65536 2147483647 2147483648 4294967295
  4294967296 9007199254740993 9223372036854775807 -9223372036854775808 18446744073709551616 0x 0xFFFFFFFFFFFFFFFFF 1e999
  1.5`.split(/\s+/);
const HAZARDS = [
  ...Array.from("\0\t\n\r \"'\\`!#$%&()*+,-./:;<=>?@[]^{|}~é\u2028\uFEFF😀"),
  ..."constructor __proto__ toString undefined null NaN $& $1".split(" "),
];

/** `G_ADD` may stand for `G_SUB`, and `s32` for `p0`. */
function kindOf(token: string): string {
  if (/^\d/.test(token)) return "number";
  if (/^[a-z]\d+$/.test(token)) return /^[sp]/.test(token) ? "type" : token[0];
  if (/^[A-Z]/.test(token)) return /^G_|^[A-Z]*-/.exec(token)?.[0] ?? "name";
  return /^\w/.test(token) ? "word" : token.trim() === "" ? "space" : "mark";
}

function lineAround(tokens: readonly string[], at: number): [number, number] {
  const end = tokens.indexOf("\n", at);
  return [at > 0 ? tokens.lastIndexOf("\n", at - 1) + 1 : 0, end < 0 ? tokens.length : end + 1];
}

export class Mutator {
  readonly #seeds: readonly (Seed & { readonly tokens: readonly string[] })[];
  readonly #all: readonly string[];
  readonly #byKind = new Map<string, string[]>();
  readonly #mutations: readonly Mutation[];

  constructor(seeds: readonly Seed[], { words = [], gentle = false }: Subject) {
    this.#seeds = seeds.map(({ text, setting }) => ({ text, setting, tokens: text.match(TOKEN) ?? [] }));
    this.#all = [...new Set([...words, ...this.#seeds.flatMap(({ tokens }) => tokens)])];
    for (const token of this.#all) {
      const kind = kindOf(token);
      if (!this.#byKind.has(kind)) this.#byKind.set(kind, []);
      this.#byKind.get(kind)?.push(token);
    }
    this.#mutations = gentle ? this.#gentleMutations() : [...this.#gentleMutations(), ...this.#roughMutations()];
  }

  mutant(dice: Dice): Seed {
    const seed = dice.pick(this.#seeds);
    const tokens = [...seed.tokens];
    for (;;) {
      dice.pick(this.#mutations)(tokens, dice.below(tokens.length), dice);
      if (tokens.length === 0) tokens.push("");
      const text = dice.chance(70) ? tokens.join("") : seed.text;
      if (text !== seed.text) return { text, setting: seed.setting };
    }
  }

  #gentleMutations(): Mutation[] {
    const alike: Replacement = (token, dice) => dice.pick(this.#byKind.get(kindOf(token)) ?? this.#all);
    /** Changes the next token that matches. `everywhere`, its equals change with it. */
    const change =
      (pattern: RegExp, replacementOf: Replacement, everywhere = false): Mutation =>
      (tokens, from, dice) => {
        let at = from;
        while (at < tokens.length && !pattern.test(tokens[at])) at++;
        const old = tokens[at];
        if (old === undefined) return;
        tokens[at] = replacementOf(old, dice, tokens);
        if (everywhere) tokens.forEach((token, index) => token === old && (tokens[index] = tokens[at]));
      };
    const neighbour: Replacement = (token, dice, tokens) => {
      const kind = kindOf(token);
      return dice.pick(tokens.filter((other) => kindOf(other) === kind));
    };
    return [
      change(/^\w/, alike),
      change(/^\w/, neighbour),
      change(/^[A-Z]/, alike),
      change(/^[a-z]?\d/, alike, true),
      change(/^\d/, (_, dice) => dice.pick(NUMBERS)),
      (tokens, at) => {
        const [start, end] = lineAround(tokens, at);
        tokens.splice(start, end - start);
      },
      (tokens, at, dice) => {
        const donor = dice.chance(50) ? tokens : dice.pick(this.#seeds).tokens;
        tokens.splice(lineAround(tokens, at)[0], 0, ...donor.slice(...lineAround(donor, dice.below(donor.length))));
      },
    ];
  }

  #roughMutations(): Mutation[] {
    return [
      (tokens, at, dice) => tokens.splice(at, 1 + dice.below(4)),
      (tokens, at, dice) => tokens.splice(at, 0, ...tokens.slice(at, at + 1 + dice.below(8))),
      (tokens, at, dice) => tokens.splice(at, dice.below(2), dice.pick(HAZARDS)),
      (tokens, at, dice) => tokens.splice(at, dice.below(2), dice.pick(this.#all)),
      (tokens, at, dice) => {
        const donor = dice.pick(this.#seeds).tokens;
        const from = dice.below(donor.length);
        tokens.splice(at, dice.below(6), ...donor.slice(from, from + 1 + dice.below(12)));
      },
      (tokens, at, dice) => {
        tokens[at] = tokens[at].slice(0, dice.below(tokens[at].length));
        if (dice.chance(30)) tokens.length = at + 1;
      },
    ];
  }
}
