// Seeded pairs of a check file and an input. Checks are derived from the input and then spoiled now and then, so
// that passes, failures and malformed checks are all common.

function randomSource(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const below = (bound) => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) % bound;
  };
  return {
    below,
    percent: (chance) => below(100) < chance,
    pick: (items) => items[below(items.length)],
    some: (least, most, make) => Array.from({ length: least + below(most - least + 1) }, make),
  };
}

const WORDS = "add addi addiw ab abab aab ba b Mov r1 r12 %0 = (s32) x.y [sp] é a|b".split(" ");
const NUMBERS = "0 1 2 7 8 10 007 255 -3 ff 0x1f FE 18446744073709551615 18446744073709551616".split(" ");
const ATOMS = "a b d i r . . [ab] [^a] [a-z] [0-9] [[:alpha:]] [[:space:]] [^[:space:]] []a-] [\\w] \\. \\d".split(" ");
const REPEATS = ["", "", "", "*", "*", "+", "+", "?", "{2}", "{1,2}", "{0,}"];
const NOISE = "[[ ]] {{ }} [ ] ( ) # @LINE : , % $ \\ * + - | { 0x == N X ^ . [: [.".split(" ");
const FLAGS = [
  "--strict-whitespace",
  "--ignore-case",
  "--match-full-lines",
  "--enable-var-scope",
  "--allow-deprecated-dag-overlap",
  "--allow-empty",
  "-v",
  "-vv",
  "--color",
];
const RARE_FLAGS = [
  "--dump-input=always",
  "--dump-input=never",
  "--dump-input-context=1",
  "--dump-input-filter=annotation",
  "--dump-input-filter=annotation-full",
  "--implicit-check-not=zz",
  "--implicit-check-not={{r1.}}",
  "--check-prefixes=CHECK,B",
  "--allow-unused-prefixes",
  "-DX=add",
  "-D#%x,H=15+1",
  "-D#N=7",
];

function regex(random, depth = 0) {
  const piece = () => {
    const atom = depth < 2 && random.percent(20) ? `(${regex(random, depth + 1)})` : random.pick(ATOMS);
    return atom + random.pick(REPEATS);
  };
  return random.some(1, random.percent(30) ? 3 : 1, () => random.some(1, 3, piece).join("")).join("|");
}

function regexFor(random, word) {
  const exact = word.replace(/[.|()[\]]/g, "\\$&");
  if (random.percent(20)) return `${regex(random)}()`;
  return random.pick([".*", ".+", "[^ ]+", exact, `a|${exact}|add`, `${regex(random)}|${exact}`, `(.)?(\\1|[^ ])*`]);
}

function numberPattern(random, word, numbers) {
  const name = random.pick(["N", "M", "$G"]);
  if (/[fF]/.test(word)) return word === "FE" ? "[[#%X,U:]]" : word === "ff" ? "[[#%.2x,L:]]" : "[[#%#x,0x10+15]]";
  if (word.startsWith("-")) return random.pick(["[[#%d,S:]]", "[[#%d,2-5]]", "[[#%d,div(-7,2)]]", "[[#2-5]]"]);
  const value = BigInt(word);
  if (numbers.has(name) && random.percent(70)) {
    const gap = value - numbers.get(name);
    return random.pick([`[[#${name}+${gap}]]`, `[[# sub(${name}, ${-gap})]]`, `[[#==max(0,mul(${name},1)+(${gap}))]]`]);
  }
  if (random.percent(30)) return random.pick(["[[#]]", "[[#%.3u,]]", "[[@LINE]]", `[[#@LINE-@LINE+${value}]]`]);
  numbers.set(name, value);
  return random.pick([`[[#${name}:]]`, `[[#%u,${name}:${value}]]`]);
}

function wordPattern(random, word, strings) {
  const known = [...strings].find(([, value]) => value === word);
  if (known && random.percent(70)) return `[[${known[0]}]]`;
  if (random.percent(50)) return word;
  if (random.percent(50)) return `{{${regexFor(random, word)}}}`;
  const name = random.pick(["X", "Y", "Z", "$W"]);
  strings.set(name, word);
  const definition = `[[${name}:${regexFor(random, word)}]]`;
  return random.percent(15) ? `${definition}{{${regex(random)}|.?}}` : definition;
}

function checksFor(random, lines) {
  const strings = new Map();
  const numbers = new Map();
  const pattern = (words) =>
    words
      .map((word) =>
        NUMBERS.includes(word) ? numberPattern(random, word, numbers) : wordPattern(random, word, strings),
      )
      .join(" ");
  const checks = [];
  let follows = false;
  for (const words of lines) {
    if (random.percent(12)) checks.push(`CHECK-NOT: ${random.pick(["zz", "zz", pattern([random.pick(WORDS)])])}`);
    const kind = random.below(100);
    const directive = follows && random.percent(70) ? "CHECK-NEXT" : "CHECK";
    if (words.length === 0) checks.push(follows ? "CHECK-EMPTY:" : "COM: CHECK: nothing");
    else if (kind < 10) checks.push(`B: ${words[0]}`);
    else if (kind < 25) checks.push(...words.toReversed().map((word) => `CHECK-DAG: ${pattern([word])}`));
    else if (kind < 33) checks.push(`CHECK-LABEL: ${words.join(" ")}`);
    else if (kind < 38) checks.push(`CHECK-COUNT-${1 + random.below(3)}: ${pattern(words.slice(0, 1))}`);
    else if (kind < 42) checks.push(`${directive}{LITERAL}: ${words.join(" ")}`);
    else if (kind < 52)
      checks.push(`${directive}: {{^ ?}}${words[0]}`, `CHECK-SAME: ${pattern(words.slice(1))}{{ *$}}`);
    else checks.push(`${directive}: ${pattern(words)}`);
    if (words.length > 0) follows = kind >= 25;
  }
  return checks;
}

function spoil(random, line) {
  const at = random.percent(85)
    ? line.indexOf(":") + random.below(line.length - line.indexOf(":")) + 1
    : random.below(12);
  return line.slice(0, at) + (random.percent(70) ? random.pick(NOISE) : "") + line.slice(at + random.below(2));
}

export function generatePair(seed) {
  const random = randomSource(seed);
  const vocabulary = random.some(3, 8, () => random.pick(random.percent(35) ? NUMBERS : WORDS));
  const lines = random.some(1, 9, () => (random.percent(8) ? [] : random.some(1, 4, () => random.pick(vocabulary))));
  const checks = checksFor(random, lines).map((line) => (random.percent(6) ? spoil(random, line) : line));
  const ending = random.percent(5) ? "\r\n" : "\n";
  const input = lines.map((words) => (random.percent(8) ? "\t" : "") + words.join(random.percent(5) ? " \t" : " "));
  return {
    args: [...FLAGS.filter(() => random.percent(8)), ...RARE_FLAGS.filter(() => random.percent(4))],
    checks: checks.map((line) => `; ${line}${ending}`).join(""),
    input: input.join(ending) + (random.percent(90) ? ending : ""),
  };
}
