// Runs functions through the built-in llc and LLVM's, and counts those that come out the same.
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const GIVES_UP = "(gives up)\n";
const nameOf = (document) => /^name: +(\S+)/m.exec(document)?.[1];

/** The body, with its virtual registers numbered in order of appearance. */
function canonical(document) {
  const verdict = /^failedISel: +true/m.test(document) ? GIVES_UP : "";
  const numbers = new Map();
  const renumber = (name) => `%${numbers.get(name) ?? numbers.set(name, numbers.size).size - 1}`;
  const body = document.slice(document.search(/^body:/m));
  return verdict + body.replaceAll(/%\d+\b/g, renumber).replaceAll(/^\s*\n/gm, "");
}

/** For each function, its `body`, or the `error` if the tool crashed or hung on it. */
function run([program, ...args], documents, timeout) {
  const { status, stdout, stderr } = spawnSync(program, [...args, "-x", "mir", "-o", "-", "-"], {
    input: documents.join(""),
    encoding: "utf8",
    env: { ...process.env, LLVM_DISABLE_SYMBOLIZATION: "1" },
    timeout,
    killSignal: "SIGKILL",
    maxBuffer: 2 ** 30,
  });
  if (status === 0)
    return stdout
      .split(/^(?=---)/m)
      .filter(nameOf)
      .map((output) => ({ body: canonical(output) }));
  if (documents.length === 1) return [{ error: stderr || "no answer\n" }];
  const blamed = /on function '@(\w+)'|^- function: +(\w+)/m.exec(stderr ?? "");
  const culprit = documents.findIndex((document) => nameOf(document) === (blamed?.[1] ?? blamed?.[2]));
  const [from, to] = culprit < 0 ? [documents.length >> 1, documents.length >> 1] : [culprit, culprit + 1];
  const again = (part) => (part.length > 0 ? run([program, ...args], part, timeout) : []);
  return [...again(documents.slice(0, from)), ...(to > from ? [{ error: stderr }] : []), ...again(documents.slice(to))];
}

/** The time limit, in milliseconds, is for each batch. LLVM's llc gets a short one, as it can loop and eat memory. */
function inBatches(command, documents, size, timeout) {
  const starts = Array.from({ length: Math.ceil(documents.length / size) }, (_, batch) => batch * size);
  return starts.flatMap((first) => run(command, documents.slice(first, first + size), timeout));
}

/** Prints how many agree. `ours` has flags for the built-in llc alone; `keep` is a folder for the inputs that differ. */
export function compare(title, documents, givenFlags, options) {
  const flags = [...givenFlags, "-global-isel-abort=0", "-verify-machineinstrs"];
  const llc = [join(process.env.LLVM_BIN, "llc"), ...flags];
  const mirlit = [
    process.execPath,
    fileURLToPath(new URL("../dist/mirlit.js", import.meta.url)),
    "llc",
    ...flags,
    ...(options.ours ?? []),
  ];
  const tally = { same: 0, bothGiveUp: 0, stopAlike: 0, differ: 0, unanswered: 0, ourFaults: 0 };
  const ours = inBatches(mirlit, documents, 500, 120_000);
  for (const [index, theirs] of inBatches(llc, documents, 50, 2000).entries()) {
    const { body, error } = ours[index];
    const bothGiveUp = body?.startsWith(GIVES_UP) && theirs.body?.startsWith(GIVES_UP);
    const isSame = body === theirs.body;
    const verdict = theirs.error ? "unanswered" : bothGiveUp ? "bothGiveUp" : isSame ? "same" : "differ";
    if (bothGiveUp && isSame) tally.stopAlike++;
    tally[verdict]++;
    if (error) tally.ourFaults++;
    if (!options.keep || ((isSame || theirs.error) && !error)) continue;
    const stem = join(options.keep, nameOf(documents[index]));
    mkdirSync(options.keep, { recursive: true });
    writeFileSync(`${stem}.mir`, documents[index]);
    writeFileSync(`${stem}.llc`, theirs.body ?? theirs.error);
    writeFileSync(`${stem}.mirlit`, body ?? error);
  }
  const { same, bothGiveUp, stopAlike, differ, unanswered, ourFaults } = tally;
  const share = (agreeing) =>
    `${agreeing} of ${agreeing + differ} (${((100 * agreeing) / (agreeing + differ)).toFixed(1)}%)`;
  console.log(`${title}: ${share(same + bothGiveUp)} agree`);
  console.log(`  without the ${bothGiveUp} that both give up on: ${share(same)}`);
  console.log(`  of those ${bothGiveUp}, left in the same state: ${stopAlike}`);
  console.log(`  left out, as LLVM crashes, hangs or writes invalid code: ${unanswered}`);
  console.log(`  mirlit crashes or writes invalid code: ${ourFaults}`);
  if (ourFaults > 0) process.exitCode = 1;
}
