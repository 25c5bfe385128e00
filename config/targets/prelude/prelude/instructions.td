// Instructions and their operands.

foreach marker = ["outs", "ins", "ops", "variable_ops", "zero_reg", "undef_tied_input"] in def ""#marker;

class unknown_class;
def unknown : unknown_class;

class PointerLikeRegClass<int kind> { int RegClassKind = kind; }
def ptr_rc : PointerLikeRegClass<0>;

class Operand<ValueType type> : DAGOperand {
  ValueType Type = type;
  string OperandType = "OPERAND_UNKNOWN";
  dag MIOperandInfo = (ops); // Its parts, if it is several machine operands.
}

class RegisterOperand<RegisterClass registers, string printer = ""> : DAGOperand {
  RegisterClass RegClass = registers;
  string PrintMethod = printer;
  string OperandType = "OPERAND_REGISTER";
  Register GIZeroRegister = ?; // Takes the place of a constant zero.
}

class OperandWithDefaultOps<ValueType type, dag defaults> : Operand<type> { dag DefaultOps = defaults; }

class PredicateOp;
class PredicateOperand<ValueType type, dag parts, dag always>
    : OperandWithDefaultOps<type, always>, PredicateOp {
  let MIOperandInfo = parts;
}

class OptionalDefOperand<ValueType type, dag parts, dag defaults> : OperandWithDefaultOps<type, defaults> {
  let MIOperandInfo = parts;
}

let OperandType = "OPERAND_IMMEDIATE" in
foreach type = [i1, i8, i16, i32, i64, f32, f64] in def ""#type#imm : Operand<type>;

// Operands of a generic instruction that have the same index have the same type.
class TypedOperand<string kind> : Operand<untyped> {
  let OperandType = kind;
  bit IsPointer = false;
  bit IsImmediate = false;
}
foreach index = 0...5 in {
  def type#index : TypedOperand<"OPERAND_GENERIC_"#index>;
  let IsPointer = true in def ptype#index : TypedOperand<"OPERAND_GENERIC_"#index>;
}
let IsImmediate = true in def untyped_imm_0 : TypedOperand<"OPERAND_GENERIC_IMM_0">;

class Instruction {
  string Namespace = "";
  string AsmString = "";
  int Size = 0;
  bits<64> TSFlags = 0;

  dag OutOperandList;
  dag InOperandList;
  string Constraints = "";
  list<Register> Defs = [];
  list<Register> Uses = [];

  list<dag> Pattern;
  list<Predicate> Predicates = [];
  int AddedComplexity = 0;
  int CodeSize = 0;

  // Left unset, these follow from the patterns.
  bit mayLoad = ?;
  bit mayStore = ?;
  bit hasSideEffects = ?;

  // Control flow.
  bit isTerminator = false;
  bit isBranch = false;
  bit isIndirectBranch = false;
  bit isBarrier = false;
  bit isReturn = false;
  bit isCall = false;
  bit isTrap = false;
  bit hasDelaySlot = false;
  bit isConvergent = false;
  bit isNotDuplicable = false;

  // What it computes.
  bit isCommutable = false;
  bit isCompare = false;
  bit isSelect = false;
  bit isMoveImm = false;
  bit isMoveReg = false;
  bit isReMaterializable = false;
  bit isAsCheapAsAMove = false;
  bit mayRaiseFPException = false;

  // How later passes treat it.
  bit isPreISelOpcode = false;
  bit isPseudo = false;
  bit isMeta = false;
  bit isCodeGenOnly = false;
  bit usesCustomInserter = false;
  bit hasPostISelHook = false;
  bit variadicOpsAreDefs = false;
}

// Every target has these. They have no effects but those that are stated.
let Namespace = "TargetOpcode", isPseudo = true, isCodeGenOnly = true in
let mayLoad = false, mayStore = false, hasSideEffects = false in
class StandardPseudoInstruction : Instruction;

class GenericInstruction : StandardPseudoInstruction { let isPreISelOpcode = true; }
