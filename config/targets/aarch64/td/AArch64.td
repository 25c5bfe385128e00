// AArch64 for ordinary scalar and vector code, under LLVM's names for registers and opcodes.

include "llvm/Target/Target.td"

include "registers.td"
include "subtargets.td"
include "operands.td"
include "generic.td"
include "integer.td"
include "control.td"
include "float.td"
include "vector-integer.td"
include "vector-float.td"
include "lanes.td"
include "by-element.td"
include "memory.td"
include "lane-memory.td"
include "atomic.td"

def AArch64InstrInfo : InstrInfo;
def AArch64 : Target { let InstructionSet = AArch64InstrInfo; }
