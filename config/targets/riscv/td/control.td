// Branches, calls, addresses of symbols, and system instructions. Hooks select most of them.

let isTerminator = true, isBranch = true in {
  foreach test = ["EQ", "NE", "LT", "GE", "LTU", "GEU"] in def "B"#test : Inst<(outs), (ins GPR:$a, GPR:$b, target:$to)>;
  let isBarrier = true in {
    let Pattern = [(br bb:$to)] in def PseudoBR : Inst<(outs), (ins target:$to)>;
    let isIndirectBranch = true in def PseudoBRIND : Inst<(outs), (ins GPRJALR:$to, simm12:$offset)>;
  }
}

let isTerminator = true, isBarrier = true, isReturn = true in {
  def PseudoRET : Inst<(outs), (ins)>;
  let isCall = true, Uses = [X2] in {
    def PseudoTAIL : Inst<(outs), (ins ixlenimm:$to)>;
    def PseudoTAILIndirect : Inst<(outs), (ins GPRTC:$to)>;
  }
}

let isCall = true, Defs = [X1] in {
  def PseudoCALL : Inst<(outs), (ins ixlenimm:$to)>;
  def PseudoCALLIndirect : Inst<(outs), (ins GPRJALR:$to)>;
}

def PseudoLLA : Computes<(ins ixlenimm:$at)>;
let mayLoad = true in def PseudoLGA : Inst<(outs GPR:$d), (ins ixlenimm:$at)>;

foreach registers = [GPR, FPR16, FPR32, FPR64] in
  def Select_#registers#_Using_CC_GPR
      : Inst<(outs registers:$d), (ins GPR:$a, GPR:$b, cond_code:$condition, registers:$then, registers:$else)>;

let Uses = [X2], Defs = [X2] in
foreach way = ["DOWN", "UP"] in def ADJCALLSTACK#way : Inst<(outs), (ins i32imm:$size, i32imm:$more)>;

let hasSideEffects = true in {
  foreach name = ["UNIMP", "EBREAK", "ECALL", "FENCE_TSO"] in def ""#name : Inst<(outs), (ins)>;
  def FENCE : Inst<(outs), (ins uimm4:$before, uimm4:$after)>;
  def CSRRS : Inst<(outs GPR:$d), (ins uimm12:$register, GPR:$a)>;
}

def : Pat<(trap), (UNIMP)>;
def : Pat<(debugtrap), (EBREAK)>;
let Predicates = [IsRV64] in {
  def : Pat<(i64 (readcyclecounter)), (CSRRS 0xc00, Zero)>;
  def : Pat<(i64 (readsteadycounter)), (CSRRS 0xc01, Zero)>;
}
