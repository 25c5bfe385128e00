import type { Harness, MappedRegister, Relocation, Subtarget, TargetRunning } from "mirlit/target";
import { absolute, hasOpcode, range, relative } from "../common-running.ts";

// LR holds the address of the state, so it is not in the map.
const mapped = (name: string, prefix: string, bytes: number): MappedRegister => ({
  name,
  bytes,
  load: (offset) => `${prefix}ldr ${name.toLowerCase()}, [lr, #${offset}]`,
  store: (offset) => `${prefix}str ${name.toLowerCase()}, [lr, #${offset}]`,
});

const FLAGS: MappedRegister = {
  bytes: 4,
  load: (offset) => `ldr r0, [lr, #${offset}]; msr APSR_nzcvq, r0`,
  store: (offset) => `mrs r0, apsr; str r0, [lr, #${offset}]`,
};

const moving = (register: string, value: number): string =>
  `movw ${register}, #${value & 0xffff}; movt ${register}, #${value >>> 16}`;

function harness(subtarget: Subtarget): Harness | undefined {
  const { architecture } = subtarget.triple;
  if (architecture.includes("eb")) return undefined;
  const isThumb = subtarget.has("thumb-mode");
  const doubles = range(0, 31).map((n) => mapped(`D${n}`, "v", 8));
  // The function's own architecture may be too old for these instructions.
  const mode = `.arch armv7-a; .${isThumb ? "thumb" : "arm"}`;
  return {
    triple: `${architecture}-unknown-linux-gnueabi`,
    architecture: "arm",
    registers: [FLAGS, ...range(0, 12).map((n) => mapped(`R${n}`, "", 4)), ...doubles],
    pause: (address) =>
      `${mode}; str lr, [sp, #-8]!; ${moving("lr", address + Number(isThumb))}; blx lr; ldr lr, [sp], #8`,
    loop: ({ state, loads, stores }) => `${mode}; .fpu neon; .type start, %function
pause:  str r0, [sp, #4]; ${moving("r0", state)}; str lr, [r0, #8]
        mov lr, sp; str lr, [r0, #16]
        mov lr, r0; ldr r0, [sp, #4]
        ${stores}
start:  ${moving("lr", state)}; ldr r4, [lr]
next:   ldr r3, [r4], #4; ldm r4!, {r0, r1, r2}; mov pc, r3
copy:   ldrb r3, [r1], #1; strb r3, [r0], #1; subs r2, #1; bne copy; b next
write:  mov r0, #1; mov r7, #4; svc #0; b next
exit:   mov r7, #1; svc #0
resume: str r4, [lr]; ldr r0, [lr, #16]; mov sp, r0
        ${loads}
        ldr pc, [lr, #8]`,
  };
}

/** Advanced SIMD's arithmetic on single-precision floats, whose opcodes end in `fd`, `fq` and the like. */
const FLUSHES = /^(NEON_)?V\w+(f[dq]|f32|f2\w+|2f[dq]?|NDf|NQf|[SU][DQ]f|PADDf|PM(IN|AX)f)$|^MVE_/;

const ARM_HALF: Relocation["fields"] = [
  [0, 12],
  [16, 4],
];
const THUMB_HALF: Relocation["fields"] = [
  [16, 8],
  [28, 3],
  [10, 1],
  [0, 4],
];

export default {
  harness,
  processor: ({ has }) => (has("mve") && !has("thumb-mode") ? { lacks: "has MVE only in Thumb mode" } : { cpu: "max" }),
  // qemu 7 cannot run an M-profile program. Much of MVE is encoded as the same operation of NEON's, but not all.
  distrust: (fn) =>
    hasOpcode(fn, /^(MVE_|t2CS(EL|INC|INV|NEG))/)
      ? "it is for Armv8.1-M, and ran on an A-profile processor"
      : undefined,
  flushesSubnormals: (fn) => hasOpcode(fn, FLUSHES),
  relocations: {
    2: { value: absolute }, // ABS32
    3: { value: relative }, // REL32
    43: { value: absolute, fields: ARM_HALF }, // MOVW_ABS_NC
    44: { value: (site) => absolute(site) >> 16n, fields: ARM_HALF }, // MOVT_ABS
    47: { value: absolute, fields: THUMB_HALF }, // THM_MOVW_ABS_NC
    48: { value: (site) => absolute(site) >> 16n, fields: THUMB_HALF }, // THM_MOVT_ABS
  },
} satisfies TargetRunning;
