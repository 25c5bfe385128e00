// Damages a seed in a few places. It knows no syntax, only which tokens look alike.

const TOKEN = /[A-Za-z_][\w-]*|\d\w*| +|[^]/gu;

const NUMBERS = `0 1 2 3 7 8 16 31 32 33 63 64 65 127 128 255 256 -1 -0 00 65535 65536 2147483647 2147483648 4294967295
  4294967296 9007199254740993 9223372036854775807 -9223372036854775808 18446744073709551616 0x 0xFFFFFFFFFFFFFFFFF 1e999
  1.5`.split(/\s+/);
const HAZARDS = [
  ...Array.from("\0\t\n\r \"'\\`!#$%&()*+,-./:;<=>?@[]^{|}~é\u2028\uFEFF😀"),
  ..."constructor __proto__ toString undefined null NaN $& $1".split(" "),
];

/** `G_ADD` may stand for `G_SUB`, and `s32` for `p0`. */
function kindOf(token) {
  if (/^\d/.test(token)) return "number";
  if (/^[a-z]\d+$/.test(token)) return /^[sp]/.test(token) ? "type" : token[0];
  if (/^[A-Z]/.test(token)) return /^G_|^[A-Z]*-/.exec(token)?.[0] ?? "name";
  return /^\w/.test(token) ? "word" : token.trim() === "" ? "space" : "mark";
}

function lineAround(tokens, at) {
  const end = tokens.indexOf("\n", at);
  return [at > 0 ? tokens.lastIndexOf("\n", at - 1) + 1 : 0, end < 0 ? tokens.length : end + 1];
}

export class Mutator {
  #seeds;
  #all;
  #byKind = new Map();
  #mutations;

  /** `words` are tokens that no seed need have. `gentle` keeps to changes that often leave the input valid. */
  constructor(seeds, { words = [], gentle = false }) {
    this.#seeds = seeds.map(({ text, setting }) => ({ text, setting, tokens: text.match(TOKEN) }));
    this.#all = [...new Set([...words, ...this.#seeds.flatMap(({ tokens }) => tokens)])];
    for (const token of this.#all) {
      const kind = kindOf(token);
      if (!this.#byKind.has(kind)) this.#byKind.set(kind, []);
      this.#byKind.get(kind).push(token);
    }
    this.#mutations = gentle ? this.#gentleMutations() : [...this.#gentleMutations(), ...this.#roughMutations()];
  }

  mutant(dice) {
    const seed = dice.pick(this.#seeds);
    const tokens = [...seed.tokens];
    for (;;) {
      dice.pick(this.#mutations)(tokens, dice.below(tokens.length), dice);
      if (tokens.length === 0) tokens.push("");
      const text = dice.chance(70) ? tokens.join("") : seed.text;
      if (text !== seed.text) return { text, setting: seed.setting };
    }
  }

  #gentleMutations() {
    const alike = (token, dice) => dice.pick(this.#byKind.get(kindOf(token)) ?? this.#all);
    /** Changes the next token that matches. `everywhere`, its equals change with it. */
    const change =
      (pattern, replacementOf, everywhere = false) =>
      (tokens, from, dice) => {
        let at = from;
        while (at < tokens.length && !pattern.test(tokens[at])) at++;
        const old = tokens[at];
        if (old === undefined) return;
        tokens[at] = replacementOf(old, dice, tokens);
        if (everywhere) tokens.forEach((token, index) => token === old && (tokens[index] = tokens[at]));
      };
    const neighbour = (token, dice, tokens) => {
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

  #roughMutations() {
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
