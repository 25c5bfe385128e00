#!/bin/sh
# Usage: update_instruction_select_testgen_tests.sh X-testgend.mir LLC TRIPLE [llc args]
exec node "$(dirname "$(readlink -f "$0")")/../dist/mirlit.cjs" update-testgen "$@"
