include "llvm/Target/Target.td"

let Namespace = "Tiny" in foreach n = 0...3 in def R#n : Register<"r"#n>;
def GPR : RegisterClass<"Tiny", [i16], 16, (sequence "R%u", 0, 3)>;

def RET : Instruction {
  let Namespace = "Tiny";
  let OutOperandList = (outs);
  let InOperandList = (ins);
  let isReturn = true;
  let isTerminator = true;
  let isBarrier = true;
  let hasSideEffects = false;
}

def TinyInstrInfo : InstrInfo;
def Tiny : Target { let InstructionSet = TinyInstrInfo; }
