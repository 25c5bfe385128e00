// Scalable vectors: their shapes, the forms of their pseudo-instructions, masks, and memory.

class Log2<int power> { int Is = !logtwo(power); }

// The registers that a vector of `size` bits takes, which may be a fraction of one.
class Group<int size> {
  int Bits = size;
  string Suffix = !if(!lt(size, 64), "_MF" # !div(64, size), "_M" # !div(size, 64));
  RegisterClass Regs = !cast<RegisterClass>(!if(!le(size, 64), "VR", "VRM" # !div(size, 64)));
  // For a result that may not overwrite the mask.
  RegisterClass Unmasked = !cast<RegisterClass>(Regs # "NoV0");
}
defvar Groups = !foreach(log, !range(3, 10), Group<!shl(1, log)>);

class Vector<ValueType type> : Group<type.Size> {
  ValueType Type = type;
  int Lanes = type.nElem;
  int ElementBits = type.ElementType.Size;
  int Width = !logtwo(ElementBits); // The operand that gives the size of an element.
  string Sized = Suffix # "_E" # ElementBits;
  ValueType Mask = Scalable<type.nElem, i1>.Type;
  list<Predicate> Needs = [!if(type.isFP, !cond(!eq(ElementBits, 16) : HasStdExtZvfh, !eq(ElementBits, 32) : HasStdExtZve32f, true : HasStdExtZve64d),
                                          !if(!eq(ElementBits, 64), HasStdExtZve64x, HasStdExtZve32x))];
  dag A = (type Regs:$a);
  dag B = (type Regs:$b);
  dag C = (type Regs:$c);
  dag Undefined = (type (IMPLICIT_DEF));
}
class VectorOf<int lanes, string kind, int size> { Vector Shape = Vector<!cast<ValueType>("nxv"#lanes#kind#size)>; }
defvar AllVectors = !foreach(type, VectorsOf<8, 512>.Types, Vector<type>);
defvar IntegerVectors = !filter(vector, AllVectors, vector.Type.isInteger);
defvar FloatVectors = !filter(vector, AllVectors, vector.Type.isFP);

// The printer explains operands of these types.
class Explained<string type> : Operand<XLenVT> {
  let OperandNamespace = "RISCVOp";
  let OperandType = "OPERAND_" # type;
}
def sew : Explained<"SEW">;
def sew_mask : Explained<"SEW_MASK">;
def vec_policy : Explained<"VEC_POLICY">;
def vec_rm : Explained<"VEC_RM">;
def AVL : RegisterOperand<GPRNoX0> {
  let OperandNamespace = "RISCVOp";
  let OperandType = "OPERAND_AVL";
}
defvar Extent = (ins AVL:$length, sew:$width);
defvar AllLanes = (XLenVT -1);
defvar TailAgnostic = 1;
defvar Agnostic = 3;

// Lanes that are not computed come from `$rest`.
class Lanewise<RegisterClass result, dag operands, bit overlaps = true>
    : Inst<(outs result:$d), !con((ins result:$rest), operands, Extent, (ins vec_policy:$policy))> {
  let Constraints = "$d = $rest" # !if(overlaps, "", ",@earlyclobber $d");
}
class Compares<Group group> : Inst<(outs VR:$d), !con((ins group.Regs:$a, group.Regs:$b), Extent)> {
  let Constraints = !if(!gt(group.Bits, 64), "@earlyclobber $d", "");
}

// `tree` is the Lanewise instruction `name` on every lane. `sized` is the vector whose elements it counts in.
class OnAllLanes<Vector result, dag tree, string name, dag operands, Vector sized = result>
    : Pat<(result.Type tree),
          !con((Named<"PseudoV"#name>.Op result.Undefined), !setdagop(operands, Named<"PseudoV"#name>.Op),
               (Named<"PseudoV"#name>.Op AllLanes, sized.Width, Agnostic))>,
      Requires<!listconcat(result.Needs, !listremove(sized.Needs, result.Needs))>;

multiclass VectorCompare<Vector vector, string name, CondCode condition, CondCode swapped = condition> {
  defvar result = (Named<"PseudoVM"#name#"_VV"#vector.Suffix>.Op vector.Regs:$a, vector.Regs:$b, AllLanes, vector.Width);
  let Predicates = vector.Needs in {
    def : Pat<(vector.Mask (setcc vector.A, vector.B, condition)), result>;
    if !ne(condition, swapped) then def : Pat<(vector.Mask (setcc vector.B, vector.A, swapped)), result>;
  }
}

def PseudoReadVLENB : Computes<(ins), (riscv_read_vlenb)>, Requires<[HasStdExtZve32x]>;

let Predicates = [HasStdExtZve32x] in
foreach mask = MaskTypes in {
  defvar ratio = "_B" # !div(64, mask.nElem);
  defvar extent = (ins AVL:$length, sew_mask:$width);
  defvar a = (mask VR:$a);
  defvar b = (mask VR:$b);
  foreach name = ["clr", "set"] in {
    def PseudoVM#!toupper(name)#_M#ratio : Inst<(outs VR:$d), extent>;
    def : Pat<(mask (!cast<SDNode>("riscv_vm"#name#"_vl") (XLenVT (VLOp (XLenVT AVL:$length))))),
              (Named<"PseudoVM"#!toupper(name)#"_M"#ratio>.Op GPR:$length, 0)>;
  }
  foreach op = [and, or, xor] in {
    defvar name = "PseudoVM" # !toupper(!cast<string>(op)) # "_MM" # ratio;
    def ""#name : Inst<(outs VR:$d), !con((ins VR:$a, VR:$b), extent)>;
    def : Pat<(op a, b), (Named<name>.Op VR:$a, VR:$b, AllLanes, 0)>;
  }
  let mayLoad = true, Constraints = "$d = $rest" in
  def PseudoVLM_V#ratio : Inst<(outs VR:$d), !con((ins VR:$rest, GPR:$base), extent, (ins vec_policy:$policy))>;
  let mayStore = true in def PseudoVSM_V#ratio : Inst<(outs), !con((ins VR:$a, GPR:$base), extent)>;
  def : Pat<(mask (load GPR:$base)), (Named<"PseudoVLM_V"#ratio>.Op (mask (IMPLICIT_DEF)), GPR:$base, AllLanes, 0, Agnostic)>;
  def : Pat<(store a, GPR:$base), (Named<"PseudoVSM_V"#ratio>.Op VR:$a, GPR:$base, AllLanes, 0)>;
}

// Instructions that only move lanes are the same for integers and floats, as GlobalISel's types do not tell them apart.
foreach group = Groups in {
  def PseudoVMV_V_V#group.Suffix : Lanewise<group.Regs, (ins group.Regs:$a)>;
  def PseudoVMV_V_X#group.Suffix : Lanewise<group.Regs, (ins GPR:$a)>;
  let Constraints = "$d = $rest" in
  def PseudoVMERGE_VVM#group.Suffix
      : Inst<(outs group.Unmasked:$d), !con((ins group.Unmasked:$rest, group.Regs:$b, group.Regs:$a, VMV0:$mask), Extent)>;
  foreach way = ["UP", "DOWN"] in {
    def PseudoVSLIDE#way#_VX#group.Suffix#_MASK : Lanewise<group.Unmasked, (ins group.Regs:$a, GPR:$by, VMV0:$mask), !eq(way, "DOWN")>;
    def PseudoVSLIDE#way#_VI#group.Suffix#_MASK : Lanewise<group.Unmasked, (ins group.Regs:$a, uimm5:$by, VMV0:$mask), !eq(way, "DOWN")>;
  }
}

foreach vector = IntegerVectors in
let Predicates = vector.Needs in {
  defvar access = "E" # vector.ElementBits # "_V" # vector.Suffix;
  defvar regs = vector.Regs;
  defvar length = (XLenVT (VLOp (XLenVT AVL:$length)));
  let mayLoad = true in def PseudoVL#access : Lanewise<regs, (ins GPR:$base)>;
  let mayStore = true in def PseudoVS#access : Inst<(outs), !con((ins regs:$a, GPR:$base), Extent)>;
  def : OnAllLanes<vector, (load GPR:$base), "L"#access, (ins GPR:$base)>;
  def : Pat<(store vector.A, GPR:$base), (Named<"PseudoVS"#access>.Op regs:$a, GPR:$base, AllLanes, vector.Width)>;

  def : Pat<(vselect (vector.Mask VMV0:$mask), vector.A, vector.B),
            (Named<"PseudoVMERGE_VVM"#vector.Suffix>.Op vector.Undefined, regs:$b, regs:$a, VMV0:$mask, AllLanes, vector.Width)>;
  def : Pat<(riscv_vmv_v_v_vl vector.C, vector.A, length),
            (Named<"PseudoVMV_V_V"#vector.Suffix>.Op regs:$c, regs:$a, GPR:$length, vector.Width, 0)>;
}
