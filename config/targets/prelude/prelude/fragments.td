// Fragments that every target may use.

class AnyOf1<list<SDPatternOperator> operators> : PatFrags<(ops node:$a), !foreach(op, operators, (op node:$a))>;
class AnyOf2<list<SDPatternOperator> operators>
    : PatFrags<(ops node:$a, node:$b), !foreach(op, operators, (op node:$a, node:$b))>;
class AnyOf3<list<SDPatternOperator> operators>
    : PatFrags<(ops node:$a, node:$b, node:$c), !foreach(op, operators, (op node:$a, node:$b, node:$c))>;

def not : PatFrag<(ops node:$a), (xor node:$a, -1)>;
def vnot : PatFrag<(ops node:$a), (xor node:$a, immAllOnesV)>;
def ineg : PatFrag<(ops node:$a), (sub 0, node:$a)>;
def zanyext : AnyOf1<[zext, anyext]>;

def any_fsqrt : AnyOf1<[strict_fsqrt, fsqrt]>;
foreach op = [fadd, fsub, fmul, fdiv] in def any_#op : AnyOf2<[!cast<SDNode>("strict_"#op), op]>;
def any_fma : AnyOf3<[strict_fma, fma]>;

// Conditions. `SETLT` compares signed integers, `SETOLT` ordered floats, and
// `SETULT` unsigned integers or unordered floats.
class CondCode<string onFloats = "", string onIntegers = ""> {
  string FCmpPredicate = onFloats;
  string ICmpPredicate = onIntegers;
}
foreach relation = ["EQ", "NE", "LT", "LE", "GT", "GE"] in {
  defvar isOrder = !and(!ne(relation, "EQ"), !ne(relation, "NE"));
  def SET#relation : CondCode<"", "ICMP_" # !if(isOrder, "S", "") # relation>;
  def SETO#relation : CondCode<"FCMP_O"#relation>;
  def SETU#relation : CondCode<"FCMP_U"#relation, !if(isOrder, "ICMP_U"#relation, "")>;
}
def SETO : CondCode<"FCMP_ORD">;
def SETUO : CondCode<"FCMP_UNO">;
foreach condition = !instances<CondCode>() in
  def ""#!tolower(!cast<string>(condition)) : PatFrag<(ops node:$a, node:$b), (setcc node:$a, node:$b, condition)>;

// Each fragment for memory adds one condition to another.
defvar MemoryIntegers = [i1, i8, i16, i32];
let IsLoad = true in {
  let IsUnindexed = true in def unindexedload : AnyOf1<[ld]>;
  let IsNonExtLoad = true in def load : AnyOf1<[unindexedload]>;
  let IsAnyExtLoad = true in def extload : AnyOf1<[unindexedload]>;
  let IsSignExtLoad = true in def sextload : AnyOf1<[unindexedload]>;
  let IsZeroExtLoad = true in def zextload : AnyOf1<[unindexedload]>;
  foreach kind = [extload, sextload, zextload] in
  foreach type = MemoryIntegers in
    let MemoryVT = type in def ""#kind#type : AnyOf1<[kind]>;
}
let IsStore = true in {
  let IsUnindexed = true in def unindexedstore : AnyOf2<[st]>;
  let IsTruncStore = false in def store : AnyOf2<[unindexedstore]>;
  let IsTruncStore = true in def truncstore : AnyOf2<[unindexedstore]>;
  foreach type = MemoryIntegers in
    let MemoryVT = type in def truncstore#type : AnyOf2<[truncstore]>;
}

multiclass ByAtomicOrdering<dag parameters, dag tree> {
  let IsAtomic = true in {
    let IsAtomicOrderingMonotonic = true in def _monotonic : PatFrag<parameters, tree>;
    let IsAtomicOrderingAcquire = true in def _acquire : PatFrag<parameters, tree>;
    let IsAtomicOrderingRelease = true in def _release : PatFrag<parameters, tree>;
    let IsAtomicOrderingAcquireRelease = true in def _acq_rel : PatFrag<parameters, tree>;
    let IsAtomicOrderingSequentiallyConsistent = true in def _seq_cst : PatFrag<parameters, tree>;
  }
}

// `atomic_swap_i32`, `atomic_swap_i32_acquire` and so on.
multiclass ByAtomicSize<SDNode update, dag parameters> {
  foreach type = [i8, i16, i32, i64] in {
    let IsAtomic = true, MemoryVT = type in def _#type : PatFrag<parameters, !setdagop(parameters, update)>;
    defm _#type : ByAtomicOrdering<parameters, !setdagop(parameters, !cast<PatFrag>(NAME#"_"#type))>;
  }
}
foreach name = !listconcat(["swap"], !foreach(op, AtomicUpdates, "load_"#op)) in
  defm atomic_#name : ByAtomicSize<!cast<SDNode>("atomic_"#name), (ops node:$address, node:$value)>;
defm atomic_cmp_swap : ByAtomicSize<atomic_cmp_swap, (ops node:$address, node:$old, node:$new)>;

let IsAtomic = true in {
  let IsNonExtLoad = true in def atomic_load_nonext : AnyOf1<[atomic_load]>;
  let IsAnyExtLoad = true in def atomic_load_aext : AnyOf1<[atomic_load]>;
  let IsSignExtLoad = true in def atomic_load_sext : AnyOf1<[atomic_load]>;
  let IsZeroExtLoad = true in def atomic_load_zext : AnyOf1<[atomic_load]>;
  foreach type = [i8, i16, i32, i64] in
  let MemoryVT = type in {
    def atomic_store_#type.Size : AnyOf2<[atomic_store]>;
    foreach kind = [atomic_load_nonext, atomic_load_aext, atomic_load_sext, atomic_load_zext] in
      def ""#kind#"_"#type.Size : AnyOf1<[kind]>;
  }
}
foreach size = [8, 16, 32] in
foreach sign = ["s", "z"] in
  def atomic_load_a#sign#ext_#size
      : AnyOf1<!foreach(kind, ["a", sign], !cast<SDPatternOperator>("atomic_load_"#kind#"ext_"#size))>;
