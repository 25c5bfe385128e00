import type { Harness, Instruction, MappedRegister, RelocationSite, Subtarget, TargetRunning } from "mirlit/target";
import { absolute, hasInstruction, range, relative } from "../common-running.ts";

// RSP holds the address of the state.
const mapped = (name: string, move: string, bytes: number): MappedRegister => ({
  name,
  bytes,
  load: (offset) => `${move} ${offset}(%rsp), %${name.toLowerCase()}`,
  store: (offset) => `${move} %${name.toLowerCase()}, ${offset}(%rsp)`,
});

/** Junk in the whole of EFLAGS would set the trap flag. */
const FLAGS: MappedRegister = {
  bytes: 2,
  load: (offset) => `movw ${offset}(%rsp), %ax; addb $127, %al; sahf`,
  store: (offset) => `lahf; seto %al; movw %ax, ${offset}(%rsp)`,
};
const INTEGERS = ["RAX", "RBX", "RCX", "RDX", "RSI", "RDI", "RBP", ...range(8, 15).map((n) => `R${n}`)];

function vectorsOf({ has }: Subtarget): MappedRegister[] {
  if (!has("avx")) return range(0, 15).map((n) => mapped(`XMM${n}`, "movups", 16));
  if (!has("avx512f")) return range(0, 15).map((n) => mapped(`YMM${n}`, "vmovups", 32));
  const masks = range(0, 7).map((n) => (has("avx512bw") ? mapped(`K${n}`, "kmovq", 8) : mapped(`K${n}`, "kmovw", 2)));
  return [...masks, ...range(0, 31).map((n) => mapped(`ZMM${n}`, "vmovups", 64))];
}

function harness(subtarget: Subtarget): Harness | undefined {
  const { triple, has } = subtarget;
  if (!has("64bit-mode") || triple.environment.endsWith("x32")) return undefined;
  // An old processor takes LZCNT and TZCNT for BSR and BSF, but refuses ANDN.
  const guard = has("lzcnt") || has("bmi") ? "andn %eax, %eax, %eax" : "";
  return {
    triple: "x86_64-unknown-linux-gnu",
    architecture: "x86_64",
    pushedBytes: 8,
    registers: [FLAGS, ...INTEGERS.map((name) => mapped(name, "movq", 8)), ...vectorsOf(subtarget)],
    // A leaf function may keep values in the 128 bytes below the stack pointer.
    pause: (address) => `leaq -128(%rsp), %rsp; callq ${address}; leaq 128(%rsp), %rsp`,
    loop: ({ state, loads, stores }) => `
pause:  popq ${state + 8}; movq %rsp, ${state + 16}; movl $${state}, %esp
        ${stores}
start:  movq ${state}, %rbx; ${guard}
next:   movq 8(%rbx), %rdi; movq 16(%rbx), %rsi; movq 24(%rbx), %rdx; addq $32, %rbx; jmpq *-32(%rbx)
copy:   movq %rdx, %rcx; rep movsb; jmp next
write:  movl $1, %edi; movl $1, %eax; syscall; jmp next
map:    movl $3, %edx; movl $0x32, %r10d; movq $-1, %r8; movl $0, %r9d; movl $9, %eax; syscall; jmp next
exit:   movl $60, %eax; syscall
resume: movq %rbx, ${state}; movl $${state}, %esp
        ${loads}
        movq ${state + 16}, %rsp; jmpq *${state + 8}`,
  };
}

const toGot = ({ got, symbol, addend, place }: RelocationSite): bigint => got(symbol) + addend - place;

function isEmptyDoubleShift({ opcode, operands: [, , , amount] }: Instruction): boolean {
  const width = /^SH[LR]D(\d+)rri8/.exec(opcode)?.[1];
  return width !== undefined && amount.kind === "immediate" && amount.value % BigInt(width) === 0n;
}

export default {
  harness,
  processor: () => ({ cpu: "max" }),
  distrust: (fn) =>
    hasInstruction(fn, isEmptyDoubleShift) ? "after selection, llc may turn an SHRD by 0 into an SHLD" : undefined,
  relocations: {
    1: { value: absolute, bytes: 8 }, // 64
    2: { value: relative, isChecked: true }, // PC32
    4: { value: relative, isChecked: true }, // PLT32
    9: { value: toGot }, // GOTPCREL
    10: { value: absolute, isChecked: true }, // 32
    11: { value: absolute, isChecked: true }, // 32S
    24: { value: relative, bytes: 8 }, // PC64
    41: { value: toGot }, // GOTPCRELX
    42: { value: toGot }, // REX_GOTPCRELX
  },
} satisfies TargetRunning;
