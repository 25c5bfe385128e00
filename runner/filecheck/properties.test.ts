import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { CanonicalFile } from "./bytes.ts";
import { CheckFile } from "./check-file.ts";
import { check } from "./filecheck.testkit.ts";
import { Matcher } from "./matcher.ts";
import { readOptions } from "./options.ts";

const SETTINGS = { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 1000) };

function joined(pieces: fc.Arbitrary<string>, maxLength: number, separator = "") {
  return fc.array(pieces, { minLength: 1, maxLength }).map((each) => each.join(separator));
}

/** These mean the same in POSIX and in JavaScript, once both must match a whole string. */
function regexes(depth: number): fc.Arbitrary<string> {
  const plain = fc.constantFrom("a", "b", "c", ".", "[ab]", "[bc]");
  const atom =
    depth === 0
      ? plain
      : fc.oneof(
          { arbitrary: plain, weight: 6 },
          joined(regexes(depth - 1), 2, "|").map((inner) => `(${inner})`),
        );
  return joined(
    fc.tuple(atom, fc.constantFrom("", "", "", "*", "+", "?", "{1,2}")).map((pair) => pair.join("")),
    3,
  );
}

function leftmostLongest(regex: string, text: string) {
  const whole = new RegExp(`^(?:${regex})$`);
  for (let start = 0; start <= text.length; start++) {
    for (let end = text.length; end >= start; end--) if (whole.test(text.slice(start, end))) return [start, end];
  }
  return undefined;
}

test("a match is the leftmost and then the longest, and its variable matches its own regex", () => {
  const literal = fc.constantFrom("", "a", "b", "ab");
  const input = joined(fc.constantFrom("a", "a", "b", "b", "c", "\n"), 10);
  const property = fc.property(literal, regexes(1), literal, input, (before, regex, after, text) => {
    const file = new CanonicalFile("checks", Buffer.from(`CHECK: ${before}[[V:${regex}]]${after}`, "latin1"), false);
    const checks = new CheckFile(file, readOptions([], {}));
    const { variables } = checks;
    const match = new Matcher(text, variables, false).find(checks.take(), 0, text.length);
    assert.deepEqual(match && [match.start, match.end], leftmostLongest(`${before}(${regex})${after}`, text));
    if (match) assert.equal(before + variables.strings.get("V") + after, text.slice(match.start, match.end));
  });
  fc.assert(property, SETTINGS);
});

test("any check file gets a verdict, and any other than a pass gets a message", async () => {
  const directive = fc.constantFrom(
    ..."CHECK: CHECK: CHECK-NEXT: CHECK-DAG: CHECK-NOT: CHECK-LABEL: CHECK-COUNT-2: CHECK".split(" "),
  );
  const blocks = "[[V:.*]] [[V]] [[#N:]] [[#N+1]] [[#%x,mul(N,2)]] {{(a|1)+}} [[@LINE]]".split(" ");
  const noise = "[[ ]] {{ }} [ ] ( ) # @LINE : , % $ \\ \\1 * + - | { 0x == N V ^ . [: [. a 1 é \r \0".split(" ");
  const pattern = joined(fc.oneof(fc.constantFrom(...blocks), fc.constantFrom(...noise, " ")), 6);
  const file = joined(
    fc.tuple(directive, pattern).map((pair) => pair.join(" ")),
    3,
    "\n",
  );
  const options = fc.subarray(["-vv", "--ignore-case", "--match-full-lines", "--enable-var-scope", "-D#N=1"]);
  const property = fc.asyncProperty(file, options, async (checks, args) => {
    const { status, stderr } = await check(checks, "a 1\n2 a\n\né", args);
    assert.ok(status === 0 || ((status === 1 || status === 2) && stderr.includes("error")), stderr);
  });
  await fc.assert(property, SETTINGS);
});
