// Seeded pairs of a check file and an input. Checks are derived from the input and then spoiled now and then, so
// that passes, failures and malformed checks are all common.
import { Dice } from "../passes/generate/dice.ts";

function some<Item>(dice: Dice, least: number, most: number, make: () => Item): Item[] {
  return Array.from({ length: least + dice.below(most - least + 1) }, make);
}

const WORDS = "add addi addiw ab abab aab ba b Mov r1 r12 %0 = (s32) x.y [sp] é a|b".split(" ");
const NUMBERS = "0 1 2 7 8 10 007 255 -3 ff 0x1f FE 18446744073709551615 18446744073709551616".split(" ");
const ATOMS = "a b d i r . . [ab] [^a] [a-z] [0-9] [[:alpha:]] [[:space:]] [^[:space:]] []a-] [\\w] \\. \\d".split(" ");
const REPEATS = ["", "", "", "*", "*", "+", "+", "?", "{2}", "{1,2}", "{0,}"];
const NOISE = "[[ ]] {{ }} [ ] ( ) # @LINE : , % $ \\ * + - | { 0x == N X ^ . [: [.".split(" ");
const FLAGS = `--strict-whitespace --ignore-case --match-full-lines --enable-var-scope --allow-deprecated-dag-overlap
  --allow-empty -v -vv --color`.split(/\s+/);
const RARE_FLAGS = `--dump-input=always --dump-input=never --dump-input-context=1 --dump-input-filter=annotation
  --dump-input-filter=annotation-full --implicit-check-not=zz --implicit-check-not={{r1.}} --check-prefixes=CHECK,B
  --allow-unused-prefixes -DX=add -D#%x,H=15+1 -D#N=7`.split(/\s+/);

function regex(dice: Dice, depth = 0): string {
  const piece = (): string => {
    const atom = depth < 2 && dice.chance(20) ? `(${regex(dice, depth + 1)})` : dice.pick(ATOMS);
    return atom + dice.pick(REPEATS);
  };
  return some(dice, 1, dice.chance(30) ? 3 : 1, () => some(dice, 1, 3, piece).join("")).join("|");
}

function regexFor(dice: Dice, word: string): string {
  const exact = word.replace(/[.|()[\]]/g, "\\$&");
  if (dice.chance(20)) return `${regex(dice)}()`;
  return dice.pick([".*", ".+", "[^ ]+", exact, `a|${exact}|add`, `${regex(dice)}|${exact}`, `(.)?(\\1|[^ ])*`]);
}

function numberPattern(dice: Dice, word: string, numbers: Map<string, bigint>): string {
  const name = dice.pick(["N", "M", "$G"]);
  if (/[fF]/.test(word)) return word === "FE" ? "[[#%X,U:]]" : word === "ff" ? "[[#%.2x,L:]]" : "[[#%#x,0x10+15]]";
  if (word.startsWith("-")) return dice.pick(["[[#%d,S:]]", "[[#%d,2-5]]", "[[#%d,div(-7,2)]]", "[[#2-5]]"]);
  const value = BigInt(word);
  const known = numbers.get(name);
  if (known !== undefined && dice.chance(70)) {
    const gap = value - known;
    return dice.pick([`[[#${name}+${gap}]]`, `[[# sub(${name}, ${-gap})]]`, `[[#==max(0,mul(${name},1)+(${gap}))]]`]);
  }
  if (dice.chance(30)) return dice.pick(["[[#]]", "[[#%.3u,]]", "[[@LINE]]", `[[#@LINE-@LINE+${value}]]`]);
  numbers.set(name, value);
  return dice.pick([`[[#${name}:]]`, `[[#%u,${name}:${value}]]`]);
}

function wordPattern(dice: Dice, word: string, strings: Map<string, string>): string {
  const known = [...strings].find(([, value]) => value === word);
  if (known && dice.chance(70)) return `[[${known[0]}]]`;
  if (dice.chance(50)) return word;
  if (dice.chance(50)) return `{{${regexFor(dice, word)}}}`;
  const name = dice.pick(["X", "Y", "Z", "$W"]);
  strings.set(name, word);
  const definition = `[[${name}:${regexFor(dice, word)}]]`;
  return dice.chance(15) ? `${definition}{{${regex(dice)}|.?}}` : definition;
}

function checksFor(dice: Dice, lines: readonly string[][]): string[] {
  const strings = new Map<string, string>();
  const numbers = new Map<string, bigint>();
  const pattern = (words: readonly string[]): string =>
    words
      .map((word) => (NUMBERS.includes(word) ? numberPattern(dice, word, numbers) : wordPattern(dice, word, strings)))
      .join(" ");
  const checks: string[] = [];
  let follows = false;
  for (const words of lines) {
    if (dice.chance(12)) checks.push(`CHECK-NOT: ${dice.pick(["zz", "zz", pattern([dice.pick(WORDS)])])}`);
    const kind = dice.below(100);
    const directive = follows && dice.chance(70) ? "CHECK-NEXT" : "CHECK";
    if (words.length === 0) checks.push(follows ? "CHECK-EMPTY:" : "COM: CHECK: nothing");
    else if (kind < 10) checks.push(`B: ${words[0]}`);
    else if (kind < 25) checks.push(...words.toReversed().map((word) => `CHECK-DAG: ${pattern([word])}`));
    else if (kind < 33) checks.push(`CHECK-LABEL: ${words.join(" ")}`);
    else if (kind < 38) checks.push(`CHECK-COUNT-${1 + dice.below(3)}: ${pattern(words.slice(0, 1))}`);
    else if (kind < 42) checks.push(`${directive}{LITERAL}: ${words.join(" ")}`);
    else if (kind < 52)
      checks.push(`${directive}: {{^ ?}}${words[0]}`, `CHECK-SAME: ${pattern(words.slice(1))}{{ *$}}`);
    else checks.push(`${directive}: ${pattern(words)}`);
    if (words.length > 0) follows = kind >= 25;
  }
  return checks;
}

function spoil(dice: Dice, line: string): string {
  const at = dice.chance(85) ? line.indexOf(":") + dice.below(line.length - line.indexOf(":")) + 1 : dice.below(12);
  return line.slice(0, at) + (dice.chance(70) ? dice.pick(NOISE) : "") + line.slice(at + dice.below(2));
}

export function generatePair(seed: number): { flags: string[]; checks: string; input: string } {
  const dice = new Dice(seed);
  const vocabulary = some(dice, 3, 8, () => dice.pick(dice.chance(35) ? NUMBERS : WORDS));
  const lines = some(dice, 1, 9, () => (dice.chance(8) ? [] : some(dice, 1, 4, () => dice.pick(vocabulary))));
  const checks = checksFor(dice, lines).map((line) => (dice.chance(6) ? spoil(dice, line) : line));
  const ending = dice.chance(5) ? "\r\n" : "\n";
  const input = lines.map((words) => (dice.chance(8) ? "\t" : "") + words.join(dice.chance(5) ? " \t" : " "));
  return {
    flags: [...FLAGS.filter(() => dice.chance(8)), ...RARE_FLAGS.filter(() => dice.chance(4))],
    checks: checks.map((line) => `; ${line}${ending}`).join(""),
    input: input.join(ending) + (dice.chance(90) ? ending : ""),
  };
}
