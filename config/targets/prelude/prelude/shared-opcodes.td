// Opcodes that every target has, before selection and after it.

multiclass SharedOpcodes<list<string> names, dag results, dag operands> {
  let OutOperandList = results, InOperandList = operands in
  foreach name = names in def NAME#name : StandardPseudoInstruction;
}

defvar OneResult = (outs unknown:$dst);

defm "" : SharedOpcodes<["PHI"], OneResult, (ins variable_ops)>;
defm "" : SharedOpcodes<["INIT_UNDEF"], OneResult, (ins)>;
defm "" : SharedOpcodes<["INLINEASM", "BUNDLE"], (outs), (ins variable_ops)>;
defm "" : SharedOpcodes<["LOCAL_ESCAPE"], (outs), (ins ptr_rc:$symbol, i32imm:$id)>;
let mayLoad = true, isReMaterializable = true in
defm "" : SharedOpcodes<["LOAD_STACK_GUARD"], (outs ptr_rc:$dst), (ins)>;

// Copies and sub-registers.
let isAsCheapAsAMove = true in {
  defm "" : SharedOpcodes<["COPY"], OneResult, (ins unknown:$src)>;
  defm "" : SharedOpcodes<["COPY_LANEMASK"], OneResult, (ins unknown:$src, unknown:$lanes)>;
  defm "" : SharedOpcodes<["COPY_TO_REGCLASS"], OneResult, (ins unknown:$src, i32imm:$class)>;
  defm "" : SharedOpcodes<["REG_SEQUENCE"], OneResult, (ins unknown:$class, variable_ops)>;
  let isMeta = true, isReMaterializable = true in defm "" : SharedOpcodes<["IMPLICIT_DEF"], OneResult, (ins)>;
}
defm "" : SharedOpcodes<["EXTRACT_SUBREG"], OneResult, (ins unknown:$whole, i32imm:$index)>;
defm "" : SharedOpcodes<["SUBREG_TO_REG"], OneResult, (ins unknown:$rest, unknown:$part, i32imm:$index)>;
let Constraints = "$whole = $dst" in
defm "" : SharedOpcodes<["INSERT_SUBREG"], OneResult, (ins unknown:$whole, unknown:$part, i32imm:$index)>;

// Markers, which become no code.
let isNotDuplicable = true in defm "" : SharedOpcodes<["ANNOTATION_LABEL"], (outs), (ins i32imm:$id)>;
let isMeta = true in {
  defm "" : SharedOpcodes<["KILL", "FAKE_USE"], (outs), (ins variable_ops)>;
  defm DBG_ : SharedOpcodes<["VALUE", "VALUE_LIST", "INSTR_REF", "PHI"], (outs), (ins variable_ops)>;
  defm DBG_ : SharedOpcodes<["LABEL"], (outs), (ins unknown:$label)>;
  defm LIFETIME_ : SharedOpcodes<["START", "END"], (outs), (ins i32imm:$slot)>;
  defm "" : SharedOpcodes<["JUMP_TABLE_DEBUG_INFO"], (outs), (ins i64imm:$table)>;
  let isNotDuplicable = true in
  defm "" : SharedOpcodes<["CFI_INSTRUCTION", "EH_LABEL", "GC_LABEL"], (outs), (ins i32imm:$id)>;
  let Constraints = "$src = $dst" in defm "" : SharedOpcodes<["ARITH_FENCE"], OneResult, (ins unknown:$src)>;
  let isConvergent = true in {
    defm CONVERGENCECTRL_ : SharedOpcodes<["ENTRY", "ANCHOR"], OneResult, (ins)>;
    defm CONVERGENCECTRL_ : SharedOpcodes<["LOOP"], OneResult, (ins unknown:$token)>;
    defm CONVERGENCECTRL_ : SharedOpcodes<["GLUE"], (outs), (ins unknown:$token)>;
  }
  let hasSideEffects = true in {
    defm "" : SharedOpcodes<["MEMBARRIER"], (outs), (ins)>;
    defm "" : SharedOpcodes<["PSEUDO_PROBE"], (outs), (ins i64imm:$guid, i64imm:$index, i8imm:$kind, i32imm:$flags)>;
  }
}

let hasSideEffects = true in {
  defm "" : SharedOpcodes<["INLINEASM_BR", "ICALL_BRANCH_FUNNEL"], (outs), (ins variable_ops)>;
  defm "" : SharedOpcodes<["RELOC_NONE"], (outs), (ins unknown:$symbol)>;
}

// Instrumentation, and hooks for run-time systems.
let hasSideEffects = true, usesCustomInserter = true in {
  defm PREALLOCATED_ : SharedOpcodes<["SETUP"], (outs), (ins i32imm:$id)>;
  defm PREALLOCATED_ : SharedOpcodes<["ARG"], (outs ptr_rc:$dst), (ins i32imm:$id, i32imm:$index)>;
  defm PATCHABLE_FUNCTION_ : SharedOpcodes<["ENTER", "EXIT"], (outs), (ins)>;
  let isReturn = true in {
    defm PATCHABLE_ : SharedOpcodes<["TAIL_CALL"], (outs), (ins variable_ops)>;
    let isTerminator = true in defm PATCHABLE_ : SharedOpcodes<["RET"], (outs), (ins variable_ops)>;
  }
  let mayLoad = true, isCall = true in {
    defm "" : SharedOpcodes<["STACKMAP"], (outs), (ins i64imm:$id, i32imm:$bytes, variable_ops)>;
    defm "" : SharedOpcodes<["PATCHPOINT"], OneResult,
        (ins i64imm:$id, i32imm:$bytes, unknown:$callee, i32imm:$count, i32imm:$convention, variable_ops)>;
  }
  let mayLoad = true, mayStore = true in {
    defm PATCHABLE_ : SharedOpcodes<["OP"], (outs), (ins variable_ops)>;
    let isTerminator = true, isBranch = true in
    defm "" : SharedOpcodes<["FAULTING_OP"], OneResult, (ins variable_ops)>;
    let isCall = true in {
      defm "" : SharedOpcodes<["STATEPOINT"], (outs variable_ops), (ins variable_ops)>;
      defm "" : SharedOpcodes<["FENTRY_CALL"], (outs), (ins)>;
      defm PATCHABLE_ : SharedOpcodes<["EVENT_CALL"], (outs), (ins ptr_rc:$event, unknown:$size)>;
      defm PATCHABLE_ : SharedOpcodes<["TYPED_EVENT_CALL"], (outs), (ins unknown:$kind, ptr_rc:$event, unknown:$size)>;
    }
  }
}
