export const LIT_TRAITS = {
  /** A config's replacements are templates of Python's `re.sub`, in which a backslash starts an escape. */
  substitutionTemplates: { until: 19 },
  /** `%T` and its variants name the folder of `%t`. */
  temporaryFolderSubstitution: { until: 21 },
  /** A `%T` that nothing replaces is an error. Later it is plain text. */
  temporaryFolderError: { since: 22, until: 22 },
  /** A suffix is any ending of a test's name, and not just its last extension. */
  suffixIsAnyEnding: { since: 22 },
  /** The internal shell reads `"\$"` as a dollar sign alone. */
  escapedDollar: { since: 22 },
  /** `-q`, `-s`, `-v` and `-a` set levels of output, so the last one wins, and `-q` still names each failure. */
  outputLevels: { since: 22 },
  /** FileCheck's `--enable-var-scope` forgets a numeric variable at every label, not only at the first. */
  numbersAlwaysScoped: { since: 22 },
  /** FileCheck's `--check-prefix` takes a list. */
  checkPrefixList: { since: 23 },
  /** A line of checks may refer back to 20 of its groups, not 9. */
  twentyBackreferences: { since: 23 },
};
