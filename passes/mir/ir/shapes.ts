// The outline that each piece of IR must have. Types and operands are not checked.
import { render, skip, type Tokens } from "./tokens.ts";

export const OPCODES = new Set(
  `ret br switch indirectbr invoke callbr resume catchswitch catchret cleanupret unreachable fneg add fadd sub fsub mul
  fmul udiv sdiv fdiv urem srem frem shl lshr ashr and or xor extractelement insertelement shufflevector extractvalue
  insertvalue alloca load store fence cmpxchg atomicrmw getelementptr trunc zext sext fptrunc fpext fptoui fptosi uitofp
  sitofp ptrtoint inttoptr bitcast addrspacecast icmp fcmp phi select freeze call tail musttail notail va_arg landingpad
  catchpad cleanuppad uselistorder #dbg_value #dbg_declare #dbg_assign #dbg_label`.split(/\s+/),
);

const EXPRESSION = /^!DIExpression\(((DW_\w+|\d{1,20})(, (?!\))|(?=\))))*\)$/;

/** What follows `!7 =`. */
export function isMetadataNode(tokens: Tokens): boolean {
  const start = Number(tokens[0]?.text === "distinct");
  const opening = `${tokens[start]?.text}${tokens[start + 1]?.text}`;
  if (opening === "!DIExpression(" && !EXPRESSION.test(render(tokens))) return false;
  return /^!(\{|[A-Z]\w*\()$/.test(opening) && skip(tokens, start + 1) === tokens.length;
}
