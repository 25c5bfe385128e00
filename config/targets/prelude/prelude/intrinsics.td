// Intrinsics: those that any target may meet, and those of the built-in targets.

class IntrinsicProperty;
foreach property = ["NoMem", "ReadMem", "WriteMem", "ArgMemOnly", "InaccessibleMemOnly", "InaccessibleMemOrArgMemOnly",
                    "HasSideEffects", "Convergent", "Speculatable", "WillReturn", "NoReturn"] in
  def Intr#property : IntrinsicProperty;
def Commutative : IntrinsicProperty;

// Position 0 is the result's.
class ArgIndex<int index> { int Value = !add(index, 1); }
class ImmArg<ArgIndex index> : IntrinsicProperty { int ArgNo = index.Value; }

class LLVMType<ValueType type> {
  ValueType VT = type;
  int isAny = type.isOverloaded;
}
class LLVMQualPointerType<int addressSpace> : LLVMType<iPTR> { int AddressSpace = addressSpace; }
class LLVMAnyPointerType : LLVMType<pAny>;
// The same as the overloaded type of that number, or one derived from it.
class LLVMMatchType<int overload> : LLVMType<OtherVT> { int Number = overload; }
class LLVMExtendedType<int overload> : LLVMMatchType<overload>;
class LLVMTruncatedType<int overload> : LLVMMatchType<overload>;

foreach type = [i1, i8, i16, i32, i64, i128, v8i8, v16i8, v4i32, v2i64] in def llvm_#type#_ty : LLVMType<type>;
def llvm_half_ty : LLVMType<f16>;
def llvm_float_ty : LLVMType<f32>;
def llvm_double_ty : LLVMType<f64>;
def llvm_ptr_ty : LLVMQualPointerType<0>;
def llvm_metadata_ty : LLVMType<MetadataVT>;
def llvm_any_ty : LLVMType<Any>;
def llvm_anyint_ty : LLVMType<iAny>;
def llvm_anyfloat_ty : LLVMType<fAny>;
def llvm_anyvector_ty : LLVMType<vAny>;
def llvm_anyptr_ty : LLVMAnyPointerType;

// Results and parameters together, with each LLVMMatchType replaced by the type that it names.
class TypeInfoGen<list<LLVMType> all> {
  defvar overloaded = !filter(type, all, type.isAny);
  bit isOverloaded = !not(!empty(overloaded));
  list<LLVMType> Types = !foreach(type, all, !if(!isa<LLVMMatchType>(type), overloaded[!cast<LLVMMatchType>(type).Number], type));
}

class Intrinsic<list<LLVMType> results, list<LLVMType> parameters = [], list<IntrinsicProperty> properties = [],
                string spelling = "", list<SDNodeProperty> nodeProperties = []> : SDPatternOperator {
  string LLVMName = spelling; // Else `int_a_b` is `llvm.a.b`.
  string TargetPrefix = "";
  list<LLVMType> RetTypes = results;
  list<LLVMType> ParamTypes = parameters;
  list<IntrinsicProperty> IntrProperties = properties;
  let Properties = nodeProperties;
  TypeInfoGen TypeInfo = TypeInfoGen<!listconcat(results, parameters)>;
}

class DefaultAttrsIntrinsic<list<LLVMType> results, list<LLVMType> parameters = [],
                            list<IntrinsicProperty> properties = [], string spelling = "">
    : Intrinsic<results, parameters, properties, spelling>;

multiclass Intrinsics<list<string> names, list<LLVMType> results, list<LLVMType> parameters,
                      list<IntrinsicProperty> properties = [IntrNoMem]> {
  foreach name = names in def _#name : Intrinsic<results, parameters, properties>;
}

defvar SameType = LLVMMatchType<0>;
defvar FirstIsImmediate = ImmArg<ArgIndex<0>>;

defm "int" : Intrinsics<["returnaddress"], [llvm_ptr_ty], [llvm_i32_ty], [IntrNoMem, FirstIsImmediate]>;
defm "int" : Intrinsics<["frameaddress"], [llvm_anyptr_ty], [llvm_i32_ty], [IntrNoMem, FirstIsImmediate]>;
defm "int" : Intrinsics<["addressofreturnaddress", "sponentry", "thread_pointer"], [llvm_anyptr_ty], []>;
defm "int" : Intrinsics<["threadlocal_address"], [llvm_anyptr_ty], [SameType]>;
defm "int" : Intrinsics<["swift_async_context_addr"], [llvm_ptr_ty], [], []>;
defm "int" : Intrinsics<["get_dynamic_area_offset"], [llvm_anyint_ty], [], []>;
defm "int" : Intrinsics<["trap"], [], [], [IntrWriteMem, IntrInaccessibleMemOnly]>;
defm "int" : Intrinsics<["debugtrap"], [], [], []>;
defm "int" : Intrinsics<["vector_reverse"], [llvm_anyvector_ty], [SameType]>;
def int_vacopy : Intrinsic<[], [llvm_anyptr_ty, SameType], [], "llvm.va_copy">;
def int_vaend : Intrinsic<[], [llvm_anyptr_ty], [], "llvm.va_end">;
defvar SignedPointer = [llvm_i64_ty, llvm_i32_ty, llvm_i64_ty];
defm int_ptrauth : Intrinsics<["sign", "auth"], [llvm_i64_ty], SignedPointer, [IntrNoMem, ImmArg<ArgIndex<1>>]>;
defm int_ptrauth : Intrinsics<["resign"], [llvm_i64_ty], !listconcat(SignedPointer, [llvm_i32_ty, llvm_i64_ty]),
                              [IntrNoMem, ImmArg<ArgIndex<1>>, ImmArg<ArgIndex<3>>]>;
defm int_ptrauth : Intrinsics<["strip"], [llvm_i64_ty], [llvm_i64_ty, llvm_i32_ty], [IntrNoMem, ImmArg<ArgIndex<1>>]>;
defm int_ptrauth : Intrinsics<["blend"], [llvm_i64_ty], [llvm_i64_ty, llvm_i64_ty]>;

include "prelude/intrinsics-aarch64.td"

let TargetPrefix = "amdgcn" in
defm int_amdgcn : Intrinsics<["workitem_id_x", "workitem_id_y", "workitem_id_z",
                              "workgroup_id_x", "workgroup_id_y", "workgroup_id_z"], [llvm_i32_ty], []>;
