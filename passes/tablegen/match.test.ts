import assert from "node:assert/strict";
import { test } from "node:test";
import { InputError } from "../../support/diagnostics.ts";
import { valuesIn } from "./read.testkit.ts";

const match = (text, regex) => valuesIn(`def A { int v = !match(${JSON.stringify(text)}, ${JSON.stringify(regex)}); }`);

for (const [text, regex, matches] of [
  ["7", "\\d", false],
  ["d", "\\d", true],
  ["\\", "[\\d]", true],
  ["abab", "^(ab)\\1$", true],
  ["abac", "^(ab)\\1$", false],
  ["a b", "[[:<:]]b", true],
  ["ab", "[[:<:]]b", false],
  ["-", "[[.hyphen.]]", true],
  ["é", "^.$", false],
  ["é", "^..$", true],
  ["a\nb", "a.b", true],
  ["a\nb", "a[^x]b", true],
  ["a\nb", "^b", false],
  ["a\nb", "a$", false],
]) {
  test(`!match of ${JSON.stringify(text)} with ${regex}`, () =>
    assert.equal(match(text, regex), `A=${Number(matches)}`));
}

for (const regex of ["", "(?i)a", "(?:a)", "a+?", "a|", "a{256}", "[[:word:]]", "\\1", "(a", "a\\"]) {
  test(`!match refuses '${regex}'`, () =>
    assert.throws(
      () => match("a", regex),
      (error) => error instanceof InputError && error.message.startsWith("invalid regex") && !!error.diagnostic.range,
    ));
}

test("!instances takes the same regexes", () => {
  assert.equal(valuesIn('class C; def r1 : C; def rd : C; def A { list<C> v = !instances<C>("r\\\\d"); }'), "A=[rd]");
});
