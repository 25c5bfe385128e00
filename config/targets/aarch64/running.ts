import type { Instruction, LoopParts, MappedRegister, Relocation, RelocationSite, TargetRunning } from "mirlit/target";
import { absolute, hasInstruction, hasOpcode, range, relative } from "../common-running.ts";

// X30 holds the address of the state, so it is not in the map.
const mapped = (name: string, spelling: string, bytes: number): MappedRegister => ({
  name,
  bytes,
  load: (offset) => `ldr ${spelling}, [x30, #${offset}]`,
  store: (offset) => `str ${spelling}, [x30, #${offset}]`,
});

const REGISTERS: readonly MappedRegister[] = [
  {
    bytes: 8,
    load: (offset) => `ldr x0, [x30, #${offset}]; and x0, x0, #0xf0000000; msr nzcv, x0`,
    store: (offset) => `mrs x0, nzcv; str x0, [x30, #${offset}]`,
  },
  ...range(0, 29).map((n) => mapped(n === 29 ? "FP" : `X${n}`, `x${n}`, 8)),
  ...range(0, 31).map((n) => mapped(`Q${n}`, `q${n}`, 16)),
];

const loop = ({ state, loads, stores }: LoopParts): string => `
pause:  str x0, [sp, #8]; mov x0, #${state}; str x30, [x0, #8]
        mov x30, sp; str x30, [x0, #16]
        mov x30, x0; ldr x0, [sp, #8]
        ${stores}
start:  mov x30, #${state}; ldr x9, [x30]
next:   ldp x3, x0, [x9], #16; ldp x1, x2, [x9], #16; br x3
copy:   cmp x2, #8; b.lo 1f
        ldr x3, [x1], #8; str x3, [x0], #8; sub x2, x2, #8; b copy
1:      cbz x2, next
        ldrb w3, [x1], #1; strb w3, [x0], #1; sub x2, x2, #1; b 1b
write:  mov x0, #1; mov x8, #64; svc #0; b next
map:    mov x2, #3; mov x3, #0x32; mov x4, #-1; mov x5, #0; mov x8, #222; svc #0; b next
exit:   mov x8, #93; svc #0
resume: str x9, [x30]; ldr x0, [x30, #16]; mov sp, x0
        ${loads}
        ldr x30, [x30, #8]; ret`;

const page = (address: bigint): bigint => address >> 12n;
const inGot = (site: RelocationSite): bigint => site.got(absolute(site));
const ADR: Relocation["fields"] = [
  [29, 2],
  [5, 19],
];
const pageOffset = (scale: bigint, address = absolute): Relocation => ({
  value: (site) => (address(site) & 0xfffn) >> scale,
  fields: [[10, 12]],
});
const halfword = (shift: bigint): Relocation => ({ value: (site) => absolute(site) >> shift, fields: [[5, 16]] });
const literal = (address = absolute): Relocation => ({
  value: (site) => (address(site) - site.place) >> 2n,
  fields: [[5, 19]],
  isChecked: true,
});

const RELOCATIONS: TargetRunning["relocations"] = {
  257: { value: absolute, bytes: 8 }, // ABS64
  261: { value: relative }, // PREL32
  263: halfword(0n), // MOVW_UABS_G0 and the rest, each with its _NC
  264: halfword(0n),
  265: halfword(16n),
  266: halfword(16n),
  267: halfword(32n),
  268: halfword(32n),
  269: halfword(48n),
  273: literal(), // LD_PREL_LO19
  274: { value: relative, fields: ADR, isChecked: true }, // ADR_PREL_LO21
  275: { value: (site) => page(absolute(site)) - page(site.place), fields: ADR, isChecked: true }, // ADR_PREL_PG_HI21
  277: pageOffset(0n), // ADD_ABS_LO12_NC
  278: pageOffset(0n), // LDST8_ABS_LO12_NC, and then 16 to 128
  284: pageOffset(1n),
  285: pageOffset(2n),
  286: pageOffset(3n),
  299: pageOffset(4n),
  309: literal(inGot), // GOT_LD_PREL19
  311: { value: (site) => page(inGot(site)) - page(site.place), fields: ADR }, // ADR_GOT_PAGE
  312: pageOffset(3n, inGot), // LD64_GOT_LO12_NC
};

/** A release llc emits something arbitrary for a copy between a general register and a byte of a vector register. */
function hasNoInstruction({ opcode, operands, fn }: Instruction): boolean {
  const classes = operands.map(
    (each) => (each.kind === "register" && each.subRegister === 0 && fn.registers.classOf(each.register)?.name) || "",
  );
  return opcode === "COPY" && classes.includes("FPR8") && classes.some((name) => name.startsWith("GPR"));
}

export default {
  harness({ triple: { architecture: given, environment } }) {
    if (given.endsWith("_32") || environment === "gnu_ilp32") return undefined;
    const architecture = given.endsWith("_be") ? "aarch64_be" : "aarch64";
    const pause = (address: number): string =>
      `str x30, [sp, #-16]!; mov x30, #${address}; blr x30; ldr x30, [sp], #16`;
    return { triple: `${architecture}-unknown-linux-gnu`, architecture, registers: REGISTERS, loop, pause };
  },
  processor: () => ({ cpu: "max" }),
  distrust(fn) {
    if (hasInstruction(fn, hasNoInstruction)) return "llc has no instruction for one of its copies";
    if (hasOpcode(fn, /^JumpTableDest|^BR_JumpTable/)) return "MIR does not record the size of a jump table's entries";
    return hasOpcode(fn, /^(MOVaddrTagged|LOADgotAUTH|LOADgotPAC|MOVaddrPAC)/)
      ? "its address is tagged or signed"
      : undefined;
  },
  relocations: RELOCATIONS,
} satisfies TargetRunning;
