// Registers, their classes and banks. Sizes and offsets are in bits.

class SubRegIndex<int width, int from = 0> {
  string Namespace = "";
  int Size = width;
  int Offset = from;
  list<SubRegIndex> ComposedOf = [];
  list<SubRegIndex> CoveringSubRegIndices = [];
}

class ComposedSubRegIndex<SubRegIndex outer, SubRegIndex inner>
    : SubRegIndex<inner.Size, !if(!or(!lt(outer.Offset, 0), !lt(inner.Offset, 0)), -1,
                                  !add(outer.Offset, inner.Offset))> {
  let ComposedOf = [outer, inner];
}

class Register<string spelling, list<string> otherSpellings = []> {
  string Namespace = "";
  string AsmName = spelling;
  list<string> AltNames = otherSpellings;
  bits<16> HWEncoding = 0;
  list<int> DwarfNumbers = [];
  list<Register> SubRegs = [];
  list<SubRegIndex> SubRegIndices = [];
  list<Register> Aliases = [];
  bit CoveredBySubRegs = false;
  bit isConstant = false;
  bit isArtificial = false;
  int PositionOrder = 0;
}

class RegisterWithSubRegs<string spelling, list<Register> parts> : Register<spelling> {
  let SubRegs = parts;
}
class DwarfRegNum<list<int> numbers> { list<int> DwarfNumbers = numbers; }
class DwarfRegAlias<Register other> { Register DwarfAlias = other; }

// One register for each row: its parts are that row of each column.
class RegisterTuples<list<SubRegIndex> indices, list<dag> columns, list<string> spellings = []> {
  list<SubRegIndex> SubRegIndices = indices;
  list<dag> SubRegs = columns;
  list<string> RegAsmNames = spellings;
}

// Set operators, beside add, sub, and, shl, trunc, rotl and rotr, which are nodes too.
foreach operator = ["sequence", "decimate", "interleave"] in def ""#operator;

class RegInfo<int width, int slot, int alignment> {
  int RegSize = width;
  int SpillSize = slot;
  int SpillAlignment = alignment;
}

class RegInfoByHwMode<list<HwMode> modes = [], list<RegInfo> sizes = []>
    : HwModeSelect<modes, !size(sizes)> {
  list<RegInfo> Objects = sizes;
}

class DAGOperand { string OperandNamespace = "MCOI"; }

class RegisterClass<string space, list<ValueType> types, int alignment, dag members> : DAGOperand {
  string Namespace = space;
  dag MemberList = members;
  list<ValueType> RegTypes = types;
  int Size = 0; // That of the first type.
  int Alignment = alignment;
  RegInfoByHwMode RegInfos;
  bit isAllocatable = true;
  int CopyCost = 1;
}

class RegisterBank<string spelling, list<RegisterClass> covered> {
  string Name = spelling;
  list<RegisterClass> RegisterClasses = covered;
}

class CalleeSavedRegs<dag saved> {
  dag SaveList = saved;
  dag OtherPreserved;
}
