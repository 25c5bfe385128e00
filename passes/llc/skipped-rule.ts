/** The built-in selector warns when it skips a rule whose C++ it cannot evaluate, as LLVM may print something else. */
export function skippedRuleIn(warning: string): { functionName: string; reason: string } | undefined {
  const match = /LLVM may select .* of '(.*)' by .*, which is unavailable: (.*)/.exec(warning);
  return match ? { functionName: match[1], reason: match[2] } : undefined;
}
