// A machine that keeps addresses and data in separate registers.
include "llvm/Target/Target.td"

let Namespace = "Split" in foreach n = 0...1 in {
  def A#n : Register<"a"#n>;
  def D#n : Register<"d"#n>;
}
def AR : RegisterClass<"Split", [i64], 64, (add A0, A1)>;
def DR : RegisterClass<"Split", [i64], 64, (add D0, D1)>;
def AddressRegBank : RegisterBank<"Address", [AR]>;
def DataRegBank : RegisterBank<"Data", [DR]>;

def SplitInstrInfo : InstrInfo;
def Split : Target { let InstructionSet = SplitInstrInfo; }
