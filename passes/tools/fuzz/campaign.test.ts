// The fuzzer against the built-in llc with faults planted in it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { TOOLS } from "../../../bin/tools.ts";
import { BUILT_IN_TARGETS } from "../../../config/targets/index.ts";
import { RANDOM_MACHINES } from "../../../config/targets/random-machines.ts";
import { capture } from "../../../support/capture.ts";
import { Dice } from "../../generate/dice.ts";
import { Llc } from "../../llc/llc.ts";
import { endless, resultOf } from "../../llc/result.ts";
import { answerGenerated } from "../equiv/generated-batch.ts";
import { runCampaign } from "./campaign.ts";
import { Examiner } from "./examiner.ts";
import { essenceOf, Faults } from "./faults.ts";
import { instructionsOf } from "./lines.ts";
import { CORE_PASSES } from "./pipelines.ts";
import { moduleOf } from "./sample.ts";
import { Tally } from "./tally.ts";

const place = { cwd: ".", env: process.env };

/** `plant` gets the passes and the input, and gives another input or llc's whole result. */
async function fuzz(triple, count, plant = (_passes, input) => input) {
  const args = [`-mtriple=${triple}`];
  const processes = {
    async run(_program, call) {
      const stdin = plant(
        call.args.find((arg) => arg.startsWith("-run-pass")),
        call.stdin,
      );
      return typeof stdin === "string" ? resultOf(await capture(TOOLS.llc, { ...call, stdin })) : stdin;
    },
  };
  const llc = new Llc(processes, { ...place, program: "planted", timeout: 1, inputName: "", warn() {} });
  const compare = async (batch) => (await answerGenerated({ ...place, args, ...batch }, BUILT_IN_TARGETS)).verdicts;
  const [examiner, tally, machine] = [new Examiner(llc, compare), new Tally(), RANDOM_MACHINES[triple]];
  const interrupt = new AbortController().signal;
  const faults = new Faults({ examiner, machine, interrupt, write() {}, onReducing() {} });
  const pipelines = [{ args, passes: CORE_PASSES }];
  await runCampaign({
    dice: new Dice(1),
    pipelines,
    machine,
    examiner,
    faults,
    tally,
    count,
    isTimeUp: () => false,
    onRound() {},
  });
  return { faults: faults.all, tally };
}

function threeFaults(passes, input) {
  if (passes.includes("instruction-select") && input.includes("G_CTPOP"))
    return resultOf({ status: -11, stdout: "", stderr: "" });
  if (passes.includes("regbankselect") && input.includes("G_BSWAP")) return endless(1);
  return passes.includes("legalizer") ? input.replaceAll("G_UMIN", "G_SMIN") : input;
}

test("each fault is blamed on its pass, reduced, and reported once, alike on every run", async () => {
  const { faults, tally } = await fuzz("aarch64", 240, threeFaults);
  const found = faults.map(
    ({ symptom, sample }) =>
      `${symptom.pass} ${symptom.kind} ${essenceOf(sample)
        .map((line) => line.opcode)
        .join()}`,
  );
  assert.deepEqual(found.sort(), [
    "instruction-select crash G_CTPOP",
    "legalizer miscompile G_UMIN",
    "regbankselect hang G_BSWAP",
  ]);
  assert.ok(tally.functions.failed > 2 * faults.length);
  for (const { sample } of faults) assert.ok(instructionsOf(sample).length <= 8, moduleOf([sample]));
  assert.deepEqual((await fuzz("aarch64", 240, threeFaults)).faults, faults);
});

test("giving up is no fault, and what the target gives up on is soon drawn seldom", async () => {
  const shareOf = async (count) => {
    const { faults, tally } = await fuzz("riscv64", count);
    assert.deepEqual([faults, tally.total, tally.verdicts.SAME > 0], [[], count, true]);
    return tally.functions.compiled;
  };
  const first = await shareOf(288);
  assert.ok((await shareOf(576)) - first > 1.3 * first);
});
