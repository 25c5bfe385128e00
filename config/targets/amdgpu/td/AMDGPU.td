// Enough of AMDGPU for the legalizer: registers, banks and processors, and no patterns.

include "llvm/Target/Target.td"

include "registers.td"
include "subtargets.td"

class ScalarInstruction<dag results, dag operands> : Instruction {
  let Namespace = "AMDGPU";
  let OutOperandList = results;
  let InOperandList = operands;
  let mayLoad = false;
  let mayStore = false;
  let hasSideEffects = false;
}

let hasSideEffects = true in def S_NOP : ScalarInstruction<(outs), (ins i16imm:$cycles)>;
let isTerminator = true, isBarrier = true in {
  let isBranch = true in def S_BRANCH : ScalarInstruction<(outs), (ins Operand<OtherVT>:$target)>;
  let isReturn = true in {
    let hasSideEffects = true in def S_ENDPGM : ScalarInstruction<(outs), (ins i16imm:$code)>;
    def S_SETPC_B64_return : ScalarInstruction<(outs), (ins SReg_64:$address)>;
    def SI_RETURN : ScalarInstruction<(outs), (ins)>;
    def SI_RETURN_TO_EPILOG : ScalarInstruction<(outs), (ins variable_ops)>;
  }
}

def AMDGPUInstrInfo : InstrInfo;
def AMDGPU : Target { let InstructionSet = AMDGPUInstrInfo; }
