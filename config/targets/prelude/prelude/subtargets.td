// Features, processors and hardware modes.

class SubtargetFeature<string spelling, string member, string value, string help,
                       list<SubtargetFeature> implied = []> {
  string Name = spelling;
  string FieldName = member;
  string Value = value;
  string Desc = help;
  list<SubtargetFeature> Implies = implied;
}

class SchedMachineModel;
def NoSchedModel : SchedMachineModel;
class ProcessorItineraries;
def NoItineraries : ProcessorItineraries;

class Processor<string spelling, ProcessorItineraries itineraries,
                list<SubtargetFeature> features, list<SubtargetFeature> tuning = []> {
  string Name = spelling;
  ProcessorItineraries ProcItin = itineraries;
  list<SubtargetFeature> Features = features;
  list<SubtargetFeature> TuneFeatures = tuning;
}

class ProcessorModel<string spelling, SchedMachineModel model,
                     list<SubtargetFeature> features, list<SubtargetFeature> tuning = []>
    : Processor<spelling, NoItineraries, features, tuning> {
  SchedMachineModel SchedModel = model;
}

// A C++ condition on the subtarget, under which a pattern applies.
class Predicate<string condition> {
  string CondString = condition;
  bit RecomputePerFunction = false;
}

class Requires<list<Predicate> conditions> { list<Predicate> Predicates = conditions; }

class HwMode<string features, list<Predicate> conditions> : Requires<conditions> {
  string Features = features;
}
def DefaultMode : HwMode<"", []>;

// A subclass has a list `Objects`, with one for each of the modes.
class HwModeSelect<list<HwMode> modes, int count> {
  list<HwMode> Modes = modes;
  assert !eq(!size(modes), count), "each hardware mode needs one object";
}

class ValueTypeByHwMode<list<HwMode> modes, list<ValueType> types>
    : HwModeSelect<modes, !size(types)>, ValueType<0, 0> {
  list<ValueType> Objects = types;
}

class PtrValueTypeByHwMode<ValueTypeByHwMode integer, int space>
    : HwModeSelect<integer.Modes, !size(integer.Objects)>, PtrValueType<integer, space> {
  list<ValueType> Objects = integer.Objects;
}

class InstrInfo {
  // An instruction with no pattern and no `hasSideEffects` is taken to have them.
  bit guessInstructionProperties = true;
}

class Target { InstrInfo InstructionSet; }
