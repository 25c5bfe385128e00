// AArch64 for ordinary scalar and vector code, under LLVM's names for registers and opcodes.

include "llvm/Target/Target.td"

include "registers.td"
include "subtargets.td"

def AArch64InstrInfo : InstrInfo;
def AArch64 : Target { let InstructionSet = AArch64InstrInfo; }
