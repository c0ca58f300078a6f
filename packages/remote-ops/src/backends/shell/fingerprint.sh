# Tells whether a file is still as it was read.
#
# Outputs: `$row`, `$size`, `$digest` and `$fingerprint`, from take_fingerprint.

. ./describe.sh

largest_file=33554432 checksummer=''

choose_checksummer() {
  for checksummer in sha256sum sha256 md5sum md5 cksum; do
    command -v "$checksummer" >/dev/null && return
  done
  checksummer=
  echo 'The host has no checksum tool' >&2
  return 1
}

# take_digest PATH
take_digest() {
  [ "$checksummer" ] || choose_checksummer || return
  digest=$("$checksummer" <"$1") || return
  digest=${digest% [ *]-}
}

# take_row PATH
# Sets the fingerprint but for its end, which is the digest.
take_row() {
  digest=
  # A function would cost a second process.
  row=$(stat -c "$gnu_row" "$1" 2>/dev/null) || row=$(describe_otherwise "$1") || return
  split_row
}

split_row() {
  # shellcheck disable=SC2086 # The row is to be split.
  set -- $row
  size=$2 fingerprint="$1 $3 $4 "
}

# has_digest PATH
# A file that is too large, or that cannot be read, has none.
has_digest() {
  [ -f "$1" ] && [ ! -L "$1" ] && [ "$size" -le "$largest_file" ] && { true <"$1"; } 2>/dev/null
}

# take_fingerprint PATH
take_fingerprint() {
  take_row "$1" && { ! has_digest "$1" || take_digest "$1"; } && fingerprint=$fingerprint$digest
}
