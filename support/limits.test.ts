// Holds each number in docs/limits.md to the constant that sets it.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { test } from "node:test";
import { transformSync } from "esbuild";
import { packagePath } from "./package.ts";

/** The page's words around each limit. */
const PHRASES = [
  "stdin | {MAX_FILE_BYTES} MiB",
  "fragments | {MAX_NESTING,MAX_REGEX_NESTING,MAX_INCLUDE_DEPTH,nesting} levels",
  "{commandLength} characters each, {scriptLength} for a test",
  "unread output | {pipeBytes} MiB",
  "report | {reportedOutputBytes} MiB",
  "{MAX_REGEX_STATES} states; {SEARCH_STEPS.fixed} steps in a search, plus {SEARCH_STEPS.perByte} for",
  "{MAX_OPERANDS} operands, products of {MAX_PRODUCT_BITS} bits, padding to {MAX_PRECISION} digits",
  "{MAX_LATER_MISMATCHES} notes on later mismatches, {MAX_REPORTED_ERRORS} verifier errors",
  "{MAX_TYPE_SIZE} bits or elements in a type, {MAX_INTEGER_BITS} bits in a constant",
  "{MAX_GROWTH.fixed} new instructions, plus {MAX_GROWTH.perInstruction} for",
  "{MAX_INLINE_BLOCK_BYTES} bytes in a lowered",
  "{MAX_RECORDS} records, {MAX_ELEMENTS} elements in a list, {MAX_STRING_LENGTH} characters in a string, {MAX_BITS} `bits`",
  "{MAX_REGISTERS} registers, {MAX_REGISTER_CLASSES} classes",
  "{MAX_PATTERN_DEPTH} levels, {MAX_PATTERN_NODES} nodes, {MAX_PATTERN_FORMS} variants",
  "{MAX_TOKENS} tokens",
  "{MAX_TRIALS} tries",
  "{llcSeconds} s in an update, {batchSeconds} s for a batch of {testsInBatch} generated",
  "{gapsSeconds} s and {fuzzSeconds} s for a batch ({builtInFuzzSeconds} s if built in), and {megabytes} MB",
  "{MAX_TERMS} terms, {MAX_VALUE_BITS} bits in a value",
  "{PROOF_SECONDS} s, {MAX_PROOF_PATHS} paths through a version, {MAX_PROOF_BYTES} bytes",
  "{RUN_SECONDS} s with no output, which is a hang; {MAX_OBJECT_BYTES} bytes of stack objects or of symbols, {RUN_LOOP_STEPS} steps",
  "cache | {MAX_CACHE_BYTES} MiB",
  "import | {MAX_IMPORT_WAIT_SECONDS} s",
  "{NEIGHBOURS_CONSULTED} neighbours of a phi, {MAX_LOOK_THROUGH} copies",
  "{MAX_FOLDED_USES,MAX_REVISITED_USERS} users",
  "over {LOOP_STEPS} steps",
  "over {MAX_BLOCK_BYTES} bytes",
  "or is over {MAX_INLINE_BYTES}",
];

const page = readFileSync(packagePath("docs/limits.md"), "utf8");
const files = ["config", "passes", "runner", "support", "update-scripts"]
  .flatMap((folder) =>
    readdirSync(packagePath(folder), { recursive: true, encoding: "utf8" }).map((file) => `${folder}/${file}`),
  )
  .filter((path) => basename(path) === "limits.ts");

/** Pairs of a name and a number. Several files may use one name. */
async function limitsIn(path) {
  const { code } = transformSync(readFileSync(packagePath(path), "utf8"), { loader: "ts" });
  const { LIMITS, ...rest } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  return Object.entries({ ...LIMITS, ...rest }).flatMap(([name, value]) =>
    typeof value === "object"
      ? Object.entries(value).map(([part, number]) => [`${name}.${part}`, number])
      : [[name, value]],
  );
}

function filledIn(phrase, limits) {
  return phrase.replace(/\{([^}]+)\}( MiB)?/g, (_, names, unit = "") => {
    const values = names.split(",").flatMap((name) => {
      const found = limits.filter(([each]) => each === name).map(([, value]) => value);
      return found.length > 0 ? found : assert.fail(`no limits.ts has ${name}`);
    });
    assert.equal(new Set(values).size, 1, `the page gives one number for ${names}`);
    return (values[0] / (unit ? 2 ** 20 : 1)).toLocaleString("en-US") + unit;
  });
}

test("docs/limits.md gives the numbers of the limits.ts files, and no others", async () => {
  const limits = (await Promise.all(files.map(limitsIn))).flat();
  let rest = page;
  for (const phrase of PHRASES) {
    const text = filledIn(phrase, limits);
    assert.ok(rest.includes(text), `the page should say: ${text}`);
    rest = rest.replace(text, "");
  }
  assert.equal(rest.match(/.*\d.*/g), null);
});
