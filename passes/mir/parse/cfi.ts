// The operand of CFI_INSTRUCTION. No pass looks inside one, so it is checked and kept as text.
import { showRegister } from "../print/registers.ts";
import type { Register } from "../registers.ts";
import type { Lexer } from "./lexer.ts";
import { past, type Scope } from "./scope.ts";

type Argument = "register" | "offset" | "addressSpace" | "size" | "lanes" | "bytes";

export const CFI_DIRECTIVES: ReadonlyMap<string, readonly Argument[]> = new Map([
  ["same_value", ["register"]],
  ["offset", ["register", "offset"]],
  ["rel_offset", ["register", "offset"]],
  ["def_cfa_register", ["register"]],
  ["def_cfa_offset", ["offset"]],
  ["adjust_cfa_offset", ["offset"]],
  ["def_cfa", ["register", "offset"]],
  ["llvm_def_aspace_cfa", ["register", "offset", "addressSpace"]],
  ["remember_state", []],
  ["restore", ["register"]],
  ["restore_state", []],
  ["undefined", ["register"]],
  ["register", ["register", "register"]],
  ["window_save", []],
  ["negate_ra_sign_state", []],
  ["negate_ra_sign_state_with_pc", []],
  ["llvm_register_pair", ["register", "register", "size", "register", "size"]],
  ["llvm_vector_registers", ["register", "lanes"]],
  ["llvm_vector_offset", ["register", "size", "register", "size", "offset"]],
  ["llvm_vector_register_mask", ["register", "register", "size", "register", "size"]],
  ["escape", ["bytes"]],
]);

export function parseCfi(lexer: Lexer, scope: Scope): string {
  const directive = lexer.expect("word");
  return `${directive} ${parseArguments(lexer, scope, CFI_DIRECTIVES.get(directive)!)}`;
}

function parseArguments(lexer: Lexer, scope: Scope, list: readonly Argument[]): string {
  const values = list.map((argument, index) => {
    if (index > 0) lexer.expect(",");
    return parseArgument(lexer, scope, argument);
  });
  return values.join(", ");
}

function parseArgument(lexer: Lexer, scope: Scope, argument: Argument): string {
  switch (argument) {
    case "register":
      return showRegister(scope.fn, parseDwarfRegister(lexer, scope));
    case "offset": {
      const offset = lexer.is("integer") ? BigInt(lexer.name) : lexer.fail("expected a cfi offset");
      if (BigInt.asIntN(32, offset) !== offset) lexer.fail("expected a 32 bit integer (the cfi offset is too large)");
      return past(lexer, String(offset));
    }
    case "addressSpace":
      if (!lexer.is("integer")) lexer.fail("expected a cfi address space literal");
      return String(lexer.unsigned32("expected an unsigned integer (cfi address space)"));
    case "size":
      return String(lexer.unsigned32("expected unsigned integer"));
    case "lanes":
      return lexer.list(() => parseArguments(lexer, scope, ["register", "size", "size"])).join(", ");
    case "bytes":
      return lexer.list(() => parseByte(lexer)).join(", ");
  }
}

function parseByte(lexer: Lexer): string {
  const value = lexer.is("hexadecimal") ? Number(lexer.name) : lexer.fail("expected a hexadecimal literal");
  if (value > 0xff) lexer.fail("expected a 8-bit integer (too large)");
  return past(lexer, `0x${value.toString(16).padStart(2, "0")}`);
}

/** LLVM keeps only the DWARF number, so a register comes back as the one that the number stands for. */
function parseDwarfRegister(lexer: Lexer, scope: Scope): Register {
  const { fn } = scope;
  const { start } = lexer;
  const register = scope.physical(lexer, "expected a cfi register");
  if (register === 0) lexer.fail("invalid DWARF register", start);
  return fn.module.conventions.dwarfRegister?.(fn, register) ?? register;
}
