// "The script" is utils/update_mir_test_checks.py.
export const UPDATE_TRAITS = {
  /** The script starts a new test at `--version 4`, not 2. */
  scriptStartsAtVersion4: { since: 18 },
  /** The script starts a new test at `--version 5`. */
  scriptStartsAtVersion5: { since: 19 },
  /** The script starts a new test at `--version 6`. */
  scriptStartsAtVersion6: { since: 22 },
  /** The script gives a variable to a result that is `undef` or a sub-register. */
  scriptNamesPartialDefs: { since: 18 },
  /** The script gives a register a new variable each time that it is defined. */
  scriptRenamesRedefinitions: { until: 17 },
  /** The script gives a variable to a result after `disjoint`. */
  scriptKnowsDisjoint: { since: 20 },
  /** The script gives a variable to a result after any flag that llc prints. */
  scriptKnowsAllFlags: { since: 22 },
  /** The script starts the header of a `.txt` test with `#`, not `;`. */
  scriptMarksTxtAsMir: { since: 20 },
  /** The script deletes every `;` comment in a function or the embedded module. */
  scriptDropsComments: { until: 20 },
  /** The script applies `--filter` and its kin to MIR, and does not just record them. */
  scriptFilters: { since: 23 },
};
