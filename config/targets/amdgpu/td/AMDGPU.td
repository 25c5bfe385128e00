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

// Generic opcodes of this target's own, which llc makes and `equiv` has to read.
class Generic<dag operands, dag results = (outs type0:$dst)> : GenericInstruction {
  let Namespace = "AMDGPU";
  let OutOperandList = results;
  let InOperandList = operands;
  let hasSideEffects = false;
}

foreach name = ["FFBH_U32", "FFBL_B32", "RCP_IFLAG", "COPY_SCC_VCC", "COPY_VCC_SCC"] in
  def G_AMDGPU_#name : Generic<(ins type1:$a)>;
foreach name = ["CVT_F32_UBYTE0", "CVT_F32_UBYTE1", "CVT_F32_UBYTE2", "CVT_F32_UBYTE3", "CLAMP", "READANYLANE"] in
  def G_AMDGPU_#name : Generic<(ins type0:$a)>;
foreach name = ["FMIN_LEGACY", "FMAX_LEGACY", "S_MUL_U64_U32", "S_MUL_I64_I32"] in
  def G_AMDGPU_#name : Generic<(ins type0:$a, type0:$b)>;
def G_AMDGPU_CVT_PK_I16_I32 : Generic<(ins type1:$a, type1:$b)>;
foreach name = ["SMED3", "UMED3", "FMED3"] in def G_AMDGPU_#name : Generic<(ins type0:$a, type0:$b, type0:$c)>;
foreach name = ["MAD_U64_U32", "MAD_I64_I32"] in
  def G_AMDGPU_#name : Generic<(ins type2:$a, type2:$b, type0:$c), (outs type0:$dst, type1:$carry)>;
let mayLoad = true, mayStore = true in def G_AMDGPU_ATOMIC_CMPXCHG : Generic<(ins ptype1:$address, type2:$values)>;

def AMDGPUInstrInfo : InstrInfo;
def AMDGPU : Target { let InstructionSet = AMDGPUInstrInfo; }
