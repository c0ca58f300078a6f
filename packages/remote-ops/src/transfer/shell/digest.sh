# Hashes a part of one file, or else the files that stdin names, one after another. Each name
# there ends in a NUL.
#
# Outputs: the SHA-256 in hex, among other words.

# Inputs
: "${path?}"     # The absolute path of the one file, or empty.
: "${from?}"     # How many of its bytes to pass over.
: "${size?}"     # How many then count.
: "${unhashed?}" # Whether to print the bytes themselves, for a host that cannot hash.

# Exit codes
readonly EXIT_CANNOT_HASH=82

. ../../backends/shell/prelude.sh
. ../../backends/shell/first-bytes.sh
. ../../backends/shell/from-byte.sh
. ../../backends/shell/hasher.sh

hasher='cat'
[ "$unhashed" ] || find_hasher || exit "$EXIT_CANNOT_HASH"
if [ "$path" ]; then
  require_regular "$path"
  exec <"$path"
  if [ "$from" = 0 ]; then
    first_bytes "$size"
  else
    from_byte "$from" "$path" 2>/dev/null | first_bytes "$size"
  fi | $hasher
else
  xargs -0 cat /dev/null | $hasher
fi
