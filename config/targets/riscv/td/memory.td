// Scalar loads and stores, atomic ones too.

class Address<ValueType width> { dag Tree = (AddrRegImm OfWidth<width, (XLenVT GPR:$base)>.Tree, simm12:$offset); }
class Load<RegisterClass registers = GPR> : Inst<(outs registers:$d), (ins GPR:$base, simm12:$offset)> { let mayLoad = true; }
class Store<RegisterClass registers = GPR> : Inst<(outs), (ins registers:$a, GPR:$base, simm12:$offset)> { let mayStore = true; }
class Loads<SDPatternOperator op, ValueType type, string name, ValueType width = XLenVT>
    : Pat<(type (op Address<width>.Tree)), (Named<name>.Op GPR:$base, simm12:$offset)>;
class Stores<SDPatternOperator op, ValueType type, string name, ValueType width = XLenVT, RegisterClass registers = GPR>
    : Pat<(op (type registers:$a), Address<width>.Tree), (Named<name>.Op registers:$a, GPR:$base, simm12:$offset)>;

foreach letter = ["B", "H", "W", "D"] in {
  def L#letter : Load;
  def S#letter : Store;
  if !ne(letter, "D") then def L#letter#U : Load;
}

// Stronger orderings are fences around these.
let IsAtomic = true in {
  class RelaxedLoad<string name> : PatFrag<(ops node:$at), (!cast<SDPatternOperator>("atomic_load_"#name) node:$at)> {
    let IsAtomicOrderingAcquireOrStronger = false;
  }
  class RelaxedStore<int size>
      : PatFrag<(ops node:$value, node:$at), (!cast<SDPatternOperator>("atomic_store_"#size) node:$value, node:$at)> {
    let IsAtomicOrderingReleaseOrStronger = false;
  }
}

class Access<int size> {
  string Letter = !cond(!eq(size, 8) : "B", !eq(size, 16) : "H", !eq(size, 32) : "W", true : "D");
}

class ModeOf<ValueType width> {
  list<Predicate> Needs = !cond(!eq(width, i32) : [IsRV32], !eq(width, i64) : [IsRV64], true : []<Predicate>);
}

// A value of `size` bits in memory and in a register.
multiclass Whole<ValueType type, int size, ValueType width = XLenVT> {
  defvar needs = ModeOf<width>.Needs;
  defvar letter = Access<size>.Letter;
  let Predicates = needs in {
    def : Loads<load, type, "L"#letter, width>;
    def : Stores<store, type, "S"#letter, width>;
  }
  let Predicates = !listconcat(needs, [HasAtomicLdSt]) in
  if !ne(type, PtrVT) then {
    def : Loads<RelaxedLoad<"nonext_"#size>, type, "L"#letter, width>;
    def : Stores<RelaxedStore<size>, type, "S"#letter, width>;
  }
}
defm : Whole<i16, 16>, Whole<i32, 32>, Whole<i64, 64, i64>;
defm : Whole<PtrVT, 32, i32>, Whole<PtrVT, 64, i64>;

// The low `size` bits of a register. Where either extension will do, a byte takes the one that has a short encoding.
multiclass Part<ValueType type, int size, ValueType width = XLenVT> {
  defvar needs = ModeOf<width>.Needs;
  defvar letter = Access<size>.Letter;
  let Predicates = needs in {
    def : Loads<!cast<SDPatternOperator>("extloadi"#size), type, "L" # letter # !if(!eq(size, 8), "U", ""), width>;
    def : Stores<!cast<SDPatternOperator>("truncstorei"#size), type, "S"#letter, width>;
  }
}
multiclass PartOfRegister<ValueType type, int size, ValueType width = XLenVT> : Part<type, size, width> {
  defvar needs = ModeOf<width>.Needs;
  defvar letter = Access<size>.Letter;
  let Predicates = needs in {
    def : Loads<!cast<SDPatternOperator>("sextloadi"#size), type, "L"#letter, width>;
    def : Loads<!cast<SDPatternOperator>("zextloadi"#size), type, "L"#letter#"U", width>;
  }
  let Predicates = !listconcat(needs, [HasAtomicLdSt]) in {
    def : Loads<RelaxedLoad<"asext_"#size>, type, "L"#letter, width>;
    def : Loads<RelaxedLoad<"zext_"#size>, type, "L"#letter#"U", width>;
    def : Stores<RelaxedStore<size>, type, "S"#letter, width>;
  }
}
foreach size = [8, 16] in defm : PartOfRegister<XLenVT, size>, Part<i32, size, i64>;
defm : Part<i16, 8>, PartOfRegister<i64, 32, i64>;
let Predicates = [HasAtomicLdSt] in {
  def : Loads<RelaxedLoad<"asext_8">, i16, "LB">;
  def : Stores<RelaxedStore<8>, i16, "SB">;
}

foreach float = Floats in
let Predicates = [float.Held] in {
  def FL#float.Moved : Load<float.Regs>;
  def FS#float.Moved : Store<float.Regs>;
  def : Loads<load, float.Type, "FL"#float.Moved>;
  def : Stores<store, float.Type, "FS"#float.Moved, registers = float.Regs>;
}
