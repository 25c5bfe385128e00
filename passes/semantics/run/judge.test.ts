// The commands are run by a stand-in for the loop, and the selected code is a JavaScript function.
import assert from "node:assert/strict";
import { test } from "node:test";
import { BUILT_IN_TARGETS } from "../../../config/targets/index.ts";
import { SourceFile } from "../../../support/source.ts";
import { loadTarget } from "../../load/load.ts";
import { MirFile } from "../../mir/parse/module.ts";
import { verify } from "../../mir/verify/verify.ts";
import { functionOf } from "../equiv.testkit.ts";
import { showInput } from "../explain.ts";
import { hintsOf } from "../inputs/hints.ts";
import { placeOf } from "../machine/places.ts";
import { World } from "../machine/world.ts";
import { translate } from "../translate.ts";
import { COMMANDS, DATA, heapFor, PC, ROOM, STATE } from "./address-space.ts";
import { writeJob } from "./job.ts";
import { Judge } from "./judge.ts";
import { JUNK } from "./junk.ts";
import { placeObjects } from "./objects.ts";
import { planProbes } from "./probes.ts";
import { Reference } from "./reference.ts";
import { RegisterMap } from "./register-map.ts";
import { Script } from "./script.ts";
import { moduleOf, standalone } from "./standalone.ts";
import { readUnsigned, viewOf, writeUnsigned } from "./words.ts";

const memory = Buffer.alloc(COMMANDS + ROOM / 8);
const view = viewOf(memory);
const ENTRY = 1000;
const HEAP = heapFor(8);
const ARENA = HEAP.arena;
/** The arena lies low in `memory`. */
const low = (address) => (address < 2 ** 32 ? address : address - ARENA.start + 0x300_0000);

async function setUp(generic, selected, triple = "aarch64", keys = "") {
  const target = await loadTarget({ plugins: BUILT_IN_TARGETS, triple, env: process.env });
  const [conventions, semantics, running] = await Promise.all(
    ["conventions", "semantics", "running"].map((part) => target.part(part)),
  );
  const read = (text) => [...new MirFile(new SourceFile("test", text)).read(target, conventions).functions.values()][0];
  const [before, after] = [generic, selected].map((body) => read(functionOf(body, keys)));
  const harness = running.harness(after.subtarget);
  const map = new RegisterMap(harness, after);
  const program = translate(before, "before", semantics, new World({ avoidsSubnormals: false }));
  return {
    before,
    after,
    harness,
    map,
    program,
    read,
    plan: planProbes(program, after, semantics, map),
    objects: placeObjects(program, after, HEAP),
  };
}

/** `code` is a generator that yields the name of each probe that it pauses at. */
async function judge(generic, code, triple) {
  const { before, after, map, program, plan, objects } = await setUp(generic, generic, triple);
  const isLittle = !before.dataLayout.isBigEndian;
  const slice = (name, width) => map.slicesOf(placeOf(after, after.physical(name), width))[0];
  function checked(address, bytes) {
    if (address < ARENA.start || address > ARENA.start + ARENA.size - bytes) throw new Error("SIGSEGV");
    return low(Number(address));
  }
  const cpu = {
    get: (name, width = 64) => readUnsigned(view, slice(name, width).address, width / 8, isLittle),
    set: (name, value) => writeUnsigned(view, slice(name, 64).address, 8, isLittle, value),
    load: (address, bytes) => readUnsigned(view, checked(address, bytes), bytes, isLittle),
    store: (address, bytes, value) => writeUnsigned(view, checked(address, bytes), bytes, isLittle, value),
  };
  const kind = { wordBytes: 8, isLittle };
  async function run(job) {
    const script = new Script(kind, { copy: 1, write: 2, resume: 3, exit: 4, map: 5 });
    writeJob(script, job);
    Buffer.concat([JUNK, script.data.bytes]).copy(memory, DATA);
    const printed = [];
    let paused;
    try {
      for (let at = 0; at < script.commands.length; at += 32) {
        const [routine, to, from, bytes] = [0, 8, 16, 24].map((offset) =>
          Number(readUnsigned(script.commands.view, at + offset, 8, isLittle)),
        );
        if (routine === 1) memory.copy(memory, low(to), low(from), low(from) + bytes);
        if (routine === 2) printed.push(Buffer.from(memory.subarray(low(from), low(from) + bytes)));
        if (routine !== 3) continue;
        if (readUnsigned(view, STATE + PC, 8, isLittle) === BigInt(ENTRY)) paused = code(cpu);
        const { value } = paused.next();
        writeUnsigned(view, STATE + PC, 8, isLittle, BigInt(plan.probes.findIndex(({ name }) => name === value)));
      }
      return { output: Buffer.concat(printed) };
    } catch (error) {
      return { output: Buffer.concat(printed), death: error.message };
    }
  }
  const reference = new Reference(program, plan, objects);
  const { layout, regions } = reference;
  const subject = { kind, entry: ENTRY, pushedBytes: 0, map, layout, regions, probeAt: (pc) => plan.probes[pc] };
  const judging = new Judge(subject, { run }, reference);
  const trials = reference.draw({ inputs: 64, seed: 1 }, hintsOf(before));
  assert.ok(trials.length >= 8);
  const found = await judging.firstFailure(trials);
  if (!found) return "right";
  const { input, what, expected, actual } = await judging.shrink(found);
  return `${showInput(input, layout, "the rest")}: ${what}: ${expected}, not ${actual}`;
}

const SUBTRACT = "%a:s64 = COPY $x0; %b:s64 = COPY $x1; %c:s64 = G_SUB %a, %b; $x0 = COPY %c";
const giving = (compute) =>
  function* (cpu) {
    cpu.set("X0", compute(cpu));
    yield "a write of $x0";
    yield "the end";
  };

for (const triple of ["aarch64", "aarch64_be"]) {
  test(`a wrong value is found and shrunk, on ${triple}`, async () => {
    assert.equal(
      await judge(
        SUBTRACT,
        giving(({ get }) => get("X0") - get("X1")),
        triple,
      ),
      "right",
    );
    const wrong = await judge(
      SUBTRACT,
      giving(({ get }) => (get("X0") - get("X1")) & ~8n),
      triple,
    );
    assert.match(wrong, /^with \$x0 = [08], \$x1 = [0-8]: \$x0: /);
  });

  test(`the rest of a register holds junk, on ${triple}`, async () => {
    const extend = "%a:s32 = COPY $w0; %b:s64 = G_ZEXT %a; $x0 = COPY %b";
    assert.equal(
      await judge(
        extend,
        giving(({ get }) => get("W0", 32)),
        triple,
      ),
      "right",
    );
    assert.match(
      await judge(
        extend,
        giving(({ get }) => get("X0")),
        triple,
      ),
      /^with \$w0 = 0, junk in the rest: \$x0: 0, not 0x\w+00000000$/,
    );
  });

  test(`an access with any offset lands in memory, on ${triple}`, async () => {
    const load =
      "%p:p0 = COPY $x0; %i:s64 = COPY $x1; %q:p0 = G_PTR_ADD %p, %i; %v:s64 = G_ZEXTLOAD %q :: (load (s16)); $x0 = COPY %v";
    const loading = (bytes, offset) =>
      giving(({ get, load }) => load(BigInt.asUintN(64, get("X0") + get("X1") + offset), bytes) & 0xffffn);
    assert.equal(await judge(load, loading(2, 0n), triple), "right");
    assert.notEqual(await judge(load, loading(2, 2n), triple), "right");
  });
}

test("an address needs more than 32 bits", async () => {
  const load = "%p:p0 = COPY $x0; %v:s64 = G_LOAD %p :: (load (s64)); $x0 = COPY %v";
  assert.match(
    await judge(
      load,
      giving(({ get, load }) => load(BigInt.asUintN(32, get("X0")), 8)),
    ),
    /SIGSEGV$/,
  );
});

test("a call or a return of another form is not taken for the same", async () => {
  const [plain, other] = ["RET_ReallyLR", "RET $x0"].map((end) => `$x0 = COPY $x1; ${end}`);
  await assert.rejects(setUp(plain, other), /it has `RET \$x0` in place of `RET_ReallyLR`/);
  const calling = (callee) => `BL &${callee}, csr_aarch64_aapcs, implicit-def $lr, implicit $sp`;
  const [call] = (await setUp(calling("f"), calling("g"))).plan.probes;
  assert.deepEqual([call.expected, call.name], ["a call of &f", "a call of &g"]);
});

test("a load that is too wide faults", async () => {
  const load = "%p:p0 = COPY $x0; %v:s64 = G_ZEXTLOAD %p :: (load (s16)); $x0 = COPY %v";
  assert.match(
    await judge(
      load,
      giving(({ get, load }) => load(get("X0"), 4) & 0xffffn),
    ),
    /the outcome: a result, not SIGSEGV$/,
  );
});

test("a store is missed neither beside the right one nor far from it", async () => {
  const store = "%p:p0 = COPY $x0; %v:s32 = COPY $w1; G_STORE %v, %p :: (store (s32))";
  const storing = (stray) =>
    function* ({ get, store }) {
      store(get("X0"), 4, get("X1"));
      if (stray) store(get("X0") ^ stray, 1, 0n);
      yield "the end";
    };
  assert.equal(await judge(store, storing(0n)), "right");
  assert.match(await judge(store, storing(4n)), /the s32 at \[0x2a92348004\]/);
  assert.match(await judge(store, storing(0x400n)), /the s32 at \[0x2a92348400\]/);
});

test("the path is compared, even where it never ends", async () => {
  const branch = "%c:s32 = COPY $w0; G_BRCOND %c, %bb.1; G_BR %bb.0; bb.1:";
  const leavingOn = (bit) =>
    function* ({ get }) {
      do yield "bb.0";
      while ((get("X0") & 1n) !== bit);
      yield* ["bb.1", "the end in bb.1"];
    };
  assert.equal(await judge(branch, leavingOn(1n)), "right");
  assert.equal(await judge(branch, leavingOn(0n)), "with $w0 = 0: the next step: bb.0, not bb.1");
});

test("the function that runs pauses at each point, and is valid with no IR", async () => {
  const generic = "%p:p0 = G_FRAME_INDEX %stack.0; $x0 = COPY %p; %v:s32 = COPY $w5; $noreg = PATCHABLE_RET %v";
  const selected = "%p:gpr64sp = ADDXri %stack.0, 0, 0; $x0 = COPY %p; %v:gpr32 = COPY $w5; $noreg = PATCHABLE_RET %v";
  const { after, plan, objects, harness, read } = await setUp(
    generic,
    selected,
    "aarch64",
    "stack: [{ id: 0, size: 8, alignment: 8 }]",
  );
  const text = moduleOf([standalone(after, "run0", plan.probes, objects, harness)]);
  assert.match(
    text,
    /offset: 136, size: 8[^]*liveins: \$w5[^]*ADDXri %fixed-stack.0[^]*run0_probe0.*implicit \$x0\n[^]*\$w0 = COPY %1\n.*run0_probe1.*implicit \$w0\n/,
  );
  assert.doesNotMatch(text, /PATCHABLE_RET/);
  assert.equal(verify(read(text)).count, 0);
});
