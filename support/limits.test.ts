import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { transformSync } from "esbuild";
import { packagePath } from "./package.ts";

const sections = readFileSync(packagePath("docs/limits.md"), "utf8").split(/^## /m);
const files = ["config", "passes", "runner", "support", "update-scripts"]
  .flatMap((folder) =>
    readdirSync(packagePath(folder), { recursive: true, encoding: "utf8" }).map((file) => `${folder}/${file}`),
  )
  .map((path) => path.replaceAll("\\", "/"))
  .filter((path) => path.endsWith("/limits.ts"));

async function limitsIn(path) {
  const { code } = transformSync(readFileSync(packagePath(path), "utf8"), { loader: "ts" });
  const { LIMITS, ...rest } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  return Object.entries({ ...LIMITS, ...rest }).filter(([, value]) => typeof value !== "function");
}

function numbersIn(cell) {
  return [...cell.matchAll(/(\d[\d,]*)( MiB)?/g)].map(
    ([, digits, unit]) => Number(digits.replaceAll(",", "")) * (unit ? 2 ** 20 : 1),
  );
}

for (const path of files) {
  test(`docs/limits.md gives the numbers of ${path}`, async () => {
    const rows = sections.find((section) => section.includes(`\`${path}\``))?.split("\n") ?? [];
    for (const [name, value] of await limitsIn(path)) {
      const row = rows.find((line) => line.endsWith(`| \`${name}\` |`)) ?? assert.fail(`${name} has no row`);
      const numbers = typeof value === "object" ? Object.values(value) : [Number(value)];
      assert.deepEqual(numbersIn(row.split("|")[2]), numbers, row);
    }
  });
}
