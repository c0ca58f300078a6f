# Opens a regular file as stdin, for read.sh and read-tail.sh.
#
# Outputs: `$size`, as the host reports it.

# Inputs
: "${path?}" # The absolute path.

. ./prelude.sh
. ./first-bytes.sh
. ./from-byte.sh

require_regular "$path"
exec <"$path"
# shellcheck disable=SC2046 # The fifth word is the size.
set -- $(ls -ldnL "$path")
size=$5
[ "$size" ] || exit 1

# from_offset OFFSET
# The kernel's files seem small, and may not seek.
from_offset() {
  if [ "$size" -lt 65536 ]; then tail -c "+$(($1 + 1))" <"$path"; else from_byte "$1" "$path"; fi
}
