// `Value` tells types apart and orders them: integers, floats, fixed vectors,
// scalable vectors, and then the rest.
class ValueType<int width, int rank> {
  string Namespace = "MVT";
  string LLVMName = NAME;
  int Size = width;
  int Value = rank;
  bit isInteger = false;
  bit isFP = false;
  bit isVector = false;
  bit isScalable = false;
  bit isOverloaded = false;
  bit isRISCVVecTuple = false;
  bit isNormalValueType = true;
  int nElem = 1;
  int NF = 0;
  ValueType ElementType = ?;
}

class PtrValueType<ValueType integer, int space> : ValueType<integer.Size, integer.Value> {
  int AddrSpace = space;
}

let LLVMName = "Other" in def OtherVT : ValueType<0, 1>;

let isInteger = true in
foreach log = 0...7 in def i#!shl(1, log) : ValueType<!shl(1, log), !add(2, log)>;

let isFP = true in {
  def bf16 : ValueType<16, 10>;
  def f16 : ValueType<16, 11>;
  def f32 : ValueType<32, 12>;
  def f64 : ValueType<64, 13>;
  def f80 : ValueType<80, 14>;
  def f128 : ValueType<128, 15>;
}

class VectorType<int count, ValueType element, int rank> : ValueType<!mul(count, element.Size), rank> {
  let isVector = true;
  let isInteger = element.isInteger;
  let isFP = element.isFP;
  let nElem = count;
  let ElementType = element;
}

defvar VectorElements = [i1, i8, i16, i32, i64, f16, bf16, f32, f64];
foreach row = !range(VectorElements) in
foreach log = 0...6 in {
  defvar element = VectorElements[row];
  defvar count = !shl(1, log);
  defvar place = !add(!mul(row, 7), log);
  def v#count#element : VectorType<count, element, !add(20, place)>;
  if !le(!mul(count, element.Size), 512) then
    let isScalable = true in def nxv#count#element : VectorType<count, element, !add(100, place)>;
}

def Glue : ValueType<0, 229>;
def isVoid : ValueType<0, 230>;
let LLVMName = "Untyped" in def untyped : ValueType<8, 231>;

// Only for the signatures of intrinsics, and for type constraints.
let isNormalValueType = false in {
  let LLVMName = "Metadata" in def MetadataVT : ValueType<0, 505>;
  def iPTR : ValueType<0, 510>;
  let isOverloaded = true in {
    def pAny : ValueType<0, 506>;
    def vAny : ValueType<0, 507>;
    def fAny : ValueType<0, 508>;
    def iAny : ValueType<0, 509>;
    def Any : ValueType<0, 511>;
  }
}
