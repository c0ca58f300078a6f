# revert.sh, with all that a plain write has no need of: programs, and extended attributes.
#
# Outputs: as there, and as programs.sh has them.

. ./revert.sh
. ./programs.sh

# shellcheck disable=SC2034 # exchange.sh reads them.
before_rewriting=swap_those_running rewriter=rewrite_program

# copy_tree FROM TO
copy_tree() {
  cp -a "$1" "$2" && { cp_carries_extended || copy_extended "$1" "$2"; }
}
