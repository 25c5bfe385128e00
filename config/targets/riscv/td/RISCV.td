// RISC-V for ordinary scalar and vector code, under LLVM's names for registers and opcodes.

include "llvm/Target/Target.td"

include "subtargets.td"
include "registers.td"
include "operands.td"
include "generic.td"
include "integer.td"
include "bits.td"
include "control.td"
include "float.td"
include "memory.td"
include "vector-shapes.td"
include "vector-integer.td"
include "vector-float.td"

def RISCVInstrInfo : InstrInfo;
def RISCV : Target { let InstructionSet = RISCVInstrInfo; }
