// Stands in for LLVM's file of this name. It has the classes and records that
// GlobalISel reads, under LLVM's names, and nothing for assembly or scheduling.

include "prelude/value-types.td"
include "prelude/subtargets.td"
include "prelude/registers.td"
include "prelude/instructions.td"
include "prelude/shared-opcodes.td"
include "mirlit/generic-opcodes.td" // Made from the table in passes/target/opcodes.ts.
include "prelude/patterns.td"
include "prelude/nodes.td"
include "prelude/fragments.td"
include "prelude/intrinsics.td"
