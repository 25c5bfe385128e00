// What patterns are made of.

foreach marker = ["set", "implicit", "node", "srcvalue"] in def ""#marker;

class SDNodeProperty;
foreach property = ["Commutative", "Associative", "HasChain", "InGlue", "OutGlue", "OptInGlue",
                    "MayLoad", "MayStore", "SideEffect", "MemOperand", "Variadic"] in
  def SDNP#property : SDNodeProperty;

class SDPatternOperator { list<SDNodeProperty> Properties = []; }

// Constraints number a node's results first, and then its operands.
class SDTypeConstraint<int at> { int OperandNum = at; }
class SDTCisInt<int at> : SDTypeConstraint<at>;
class SDTCisFP<int at> : SDTypeConstraint<at>;
class SDTCisVec<int at> : SDTypeConstraint<at>;
class SDTCisPtrTy<int at> : SDTypeConstraint<at>;
class SDTCisVT<int at, ValueType type> : SDTypeConstraint<at> { ValueType VT = type; }
class SDTCVecEltisVT<int at, ValueType type> : SDTypeConstraint<at> { ValueType VT = type; }
class SDTCisSameAs<int at, int other> : SDTypeConstraint<at> { int OtherOperandNum = other; }
class SDTCisSameSizeAs<int at, int other> : SDTypeConstraint<at> { int OtherOperandNum = other; }
class SDTCisSameNumEltsAs<int at, int other> : SDTypeConstraint<at> { int OtherOperandNum = other; }
class SDTCisVTSmallerThanOp<int at, int other> : SDTypeConstraint<at> { int OtherOperandNum = other; }
class SDTCisOpSmallerThanOp<int at, int other> : SDTypeConstraint<at> { int BigOperandNum = other; }
class SDTCisEltOfVec<int at, int other> : SDTypeConstraint<at> { int OtherOpNum = other; }
class SDTCisSubVecOfVec<int at, int other> : SDTypeConstraint<at> { int OtherOpNum = other; }

class SDTypeProfile<int results, int operands, list<SDTypeConstraint> rules> {
  int NumResults = results;
  int NumOperands = operands; // Negative for any number.
  list<SDTypeConstraint> Constraints = rules;
}

class SDNode<string opcode, SDTypeProfile profile, list<SDNodeProperty> properties = [], string cxxClass = "SDNode">
    : SDPatternOperator {
  string Opcode = opcode;
  string SDClass = cxxClass;
  SDTypeProfile TypeProfile = profile;
  let Properties = properties;
}

// Says which generic opcode a node stands for.
class GINodeEquiv<Instruction opcode, SDNode meaning> {
  Instruction I = opcode;
  SDNode Node = meaning;
  Instruction IfSignExtend = ?;
  Instruction IfZeroExtend = ?;
  Instruction IfFloatingPoint = ?;
  Instruction IfConvergent = ?;
  bit CheckMMOIsAtomic = false;
  bit CheckMMOIsNonAtomic = false;
}

def SDTIntLeaf : SDTypeProfile<1, 0, [SDTCisInt<0>]>;
def SDTFPLeaf : SDTypeProfile<1, 0, [SDTCisFP<0>]>;
class ConstantLeaf<string kind, SDTypeProfile profile, string prefix = "">
    : SDNode<"ISD::" # prefix # kind, profile, [], kind # "SDNode">;
def imm : ConstantLeaf<"Constant", SDTIntLeaf>;
def timm : ConstantLeaf<"Constant", SDTIntLeaf, "Target">;
def fpimm : ConstantLeaf<"ConstantFP", SDTFPLeaf>;
def : GINodeEquiv<G_CONSTANT, imm>;
def : GINodeEquiv<G_FCONSTANT, fpimm>;

// A transform of an operand, and the hook that does it for GlobalISel.
class SDNodeXForm<SDNode input, code body> {
  SDNode Opcode = input;
  code XFormFunction = body;
}
def NOOP_SDNodeXForm : SDNodeXForm<imm, "">;
class GICustomOperandRenderer<string hook> { string RendererFn = hook; }
class GISDNodeXFormEquiv<SDNodeXForm transform> { SDNodeXForm SelDAGEquivalent = transform; }

// An operand that a hook matches.
class ComplexPattern<ValueType type, int parts, string selector, list<SDNode> roots = [],
                     list<SDNodeProperty> properties = [], int complexity = -1> {
  ValueType Ty = type;
  int NumOperands = parts;
  string SelectFunc = selector;
  list<SDNode> RootNodes = roots;
  list<SDNodeProperty> Properties = properties;
  int Complexity = complexity; // Negative for three times the parts.
  bit WantsRoot = false;
  bit WantsParent = false;
}
class LLT;
foreach type = ["s32", "s64", "v2s32", "v4s16", "v8s8"] in def ""#type : LLT;
class GIComplexOperandMatcher<LLT type, string hook> {
  LLT Type = type;
  string MatcherFn = hook;
}
class GIComplexPatternEquiv<ComplexPattern pattern> { ComplexPattern SelDAGEquivalent = pattern; }

// Matches any of its alternatives, if every condition that is set holds.
class PatFrags<dag parameters, list<dag> alternatives, code condition = [{}],
               SDNodeXForm transform = NOOP_SDNodeXForm> : SDPatternOperator {
  dag Operands = parameters;
  list<dag> Fragments = alternatives;
  SDNodeXForm OperandTransform = transform;

  code PredicateCode = condition;
  code GISelPredicateCode = [{}];
  code ImmediateCode = [{}];
  bit PredicateCodeUsesOperands = false;
  bit HasOneUse;
  bit HasNoUse;

  bit IsLoad;
  bit IsStore;
  bit IsAtomic;
  ValueType MemoryVT;
  ValueType ScalarMemoryVT;
  list<int> AddressSpaces;
  int MinAlignment;
  bit IsUnindexed;
  bit IsTruncStore;
  bit IsNonExtLoad;
  bit IsAnyExtLoad;
  bit IsSignExtLoad;
  bit IsZeroExtLoad;

  bit IsAtomicOrderingMonotonic;
  bit IsAtomicOrderingAcquire;
  bit IsAtomicOrderingRelease;
  bit IsAtomicOrderingAcquireRelease;
  bit IsAtomicOrderingSequentiallyConsistent;
  bit IsAtomicOrderingAcquireOrStronger;
  bit IsAtomicOrderingReleaseOrStronger;
}

class GISelFlags { bit GIIgnoreCopies = ?; }

class PatFrag<dag parameters, dag tree, code condition = [{}], SDNodeXForm transform = NOOP_SDNodeXForm>
    : PatFrags<parameters, [tree], condition, transform>;
class OutPatFrag<dag parameters, dag tree> : PatFrag<parameters, tree>;
class PatLeaf<dag tree, code condition = [{}], SDNodeXForm transform = NOOP_SDNodeXForm>
    : PatFrag<(ops), tree, condition, transform> {
  code GISelLeafPredicateCode = ?;
}

// A constant for which the C++ `condition` on `Imm` holds.
class ImmLeaf<ValueType type, code condition, SDNodeXForm transform = NOOP_SDNodeXForm, SDNode leaf = imm>
    : PatFrag<(ops), (type leaf), [{}], transform> {
  let ImmediateCode = condition;
  bit IsAPInt = false;
  bit IsAPFloat = false;
}
class TImmLeaf<ValueType type, code condition, SDNodeXForm transform = NOOP_SDNodeXForm>
    : ImmLeaf<type, condition, transform, timm>;
let IsAPInt = true in
class IntImmLeaf<ValueType type, code condition, SDNodeXForm transform = NOOP_SDNodeXForm>
    : ImmLeaf<type, condition, transform>;
let IsAPFloat = true in
class FPImmLeaf<ValueType type, code condition, SDNodeXForm transform = NOOP_SDNodeXForm>
    : ImmLeaf<type, condition, transform, fpimm>;

class Pattern<dag source, list<dag> results> {
  dag PatternToMatch = source;
  list<dag> ResultInstrs = results;
  list<Predicate> Predicates = [];
  int AddedComplexity = 0;
  bit GISelShouldIgnore = false;
}
class Pat<dag source, dag result> : Pattern<source, [result]>;

// A pattern that holds `null_frag` is dropped.
foreach operator = ["null_frag", "immAllOnesV", "immAllZerosV"] in def ""#operator : SDPatternOperator;
