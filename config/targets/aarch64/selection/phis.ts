import { def, type Instruction, type Selection, sourcesOf, use } from "mirlit/target";

function copyInputsToBank({ fn }: Selection, phi: Instruction): void {
  const { registers } = fn;
  const bank = registers.bankOf(phi.register(0));
  for (let index = 1; index < phi.operands.length; index += 2) {
    const input = phi.register(index);
    const definition = registers.def(input);
    if (!definition?.block || registers.bankOf(input) === bank) continue;
    const copied = registers.create({ type: registers.typeOf(input), bank });
    const place = definition.isPhi ? definition.block.firstNonPhi() : definition.next;
    definition.block.insert(fn.create("COPY", [def(copied), use(input)]), place);
    phi.setRegister(index, copied);
  }
}

/** Copies the inputs of a phi narrower than 32 bits to one bank, since its GPR and FPR classes differ in size. */
export function unifyNarrowPhis(selection: Selection): void {
  const { blocks, registers } = selection.fn;
  for (const phi of blocks.flatMap((block) => block.instructions().filter(({ opcode }) => opcode === "G_PHI"))) {
    const type = selection.typeOf(phi.register(0));
    if (type?.kind !== "scalar" || type.bits >= 32) continue;
    const banks = new Set(sourcesOf(phi).map((input) => registers.bankOf(input)));
    if (banks.size > 1 && !banks.has(undefined)) copyInputsToBank(selection, phi);
  }
}
