include "llvm/Target/Target.td"
foreach n = 0...1 in def R#n : Register<"r"#n> { let Namespace = "Toy"; }
def GPR : RegisterClass<"Toy", [i32], 32, (add R0, R1)>;
def MainBank : RegisterBank<"main", [GPR]>;
def ToyInstructions : InstrInfo;
def Toy : Target { let InstructionSet = ToyInstructions; }
foreach name = ["A", "B"] in def name : Instruction {
  let Namespace = "Toy";
  let OutOperandList = (outs GPR:$d);
  let InOperandList = (ins GPR:$a, GPR:$b);
  let hasSideEffects = false;
}
class Binary<SDPatternOperator op, Instruction to> : Pat<(op GPR:$a, GPR:$b), (to $a, $b)>;
