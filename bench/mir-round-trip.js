// Compares what the built-in llc and the real one print for -run-pass=none, with and without -simplify-mir.
// usage: node bench/mir-round-trip.js [--diff] FILE_OR_FOLDER…
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { structuredPatch } from "diff";
import { mirFiles, runBuiltIn, runReal, targetOptions, verifierReport } from "./llc-pair.js";

const { values, positionals } = parseArgs({ options: { diff: { type: "boolean" } }, allowPositionals: true });

/** A report of the verifier is compared too. Any other failure need only be one. */
const textOf = ({ output, error }) => output ?? verifierReport(error) ?? "fails\n";
const withoutIr = (text) => text.replace(/^--- \|\n[^]*?^\.\.\.\n/m, "");

const counts = { total: 0, whole: 0, functions: 0 };
for (const file of mirFiles(positionals)) {
  const input = readFileSync(file, "utf8");
  for (const args of [targetOptions(input), [...targetOptions(input), "-simplify-mir"]]) {
    const result = await runBuiltIn(input, args);
    const [theirs, ours] = [runReal(input, args), result].map(textOf);
    const agreeOnFunctions = withoutIr(ours) === withoutIr(theirs);
    counts.total++;
    counts.whole += Number(ours === theirs);
    counts.functions += Number(agreeOnFunctions);
    if (ours === theirs) continue;
    console.log(`${agreeOnFunctions ? "IR differs" : "differs"}: ${file} ${args.join(" ")}`);
    if (!values.diff) continue;
    const changes = () =>
      structuredPatch("", "", theirs, ours, "", "", { context: 0 }).hunks.flatMap((hunk) => hunk.lines);
    console.log(ours === "fails\n" ? result.error : changes().join("\n"));
  }
}
console.log(
  `Of ${counts.total} outputs, ${counts.whole} are identical, and ${counts.functions} are outside the IR module.`,
);
process.exitCode = counts.total > 0 && counts.functions === counts.total ? 0 : 1;
