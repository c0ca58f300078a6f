# Reads several small files with one stat and one cat. It follows survey.sh, whose functions it uses.
#
# Outputs: as read_probed, but in place of a file's bytes reports its size as `pooled`. The bytes of
# all follow as one `pool`, which the caller parts by those sizes.

# The survey sets these.
path=${path-} gnu_row=${gnu_row-} checksummer=${checksummer-}

newline='
'

# open_pool PATH...
# None of them holds a newline.
open_pool() {
  pool='' pooled_rows=''
  choose_checksummer 2>/dev/null && [ "$checksummer" != "${checksummer#sha256}" ] || return 0
  pooled_rows=$(stat -c "$gnu_row" "$@" 2>/dev/null)$newline
}

# read_pooled MOST_BYTES GIVEN_PATH
read_pooled() {
  row=${pooled_rows%%"$newline"*}
  if [ "${row#*/}" = "$2//" ]; then
    pooled_rows=${pooled_rows#*"$newline"}
    [ "$path" = "$2" ] && add_to_pool "$1" && return
  fi
  read_probed "$1"
}

# add_to_pool MOST_BYTES
add_to_pool() {
  # shellcheck disable=SC2086 # The row is to be split.
  set -- "$1" $row
  size=$3
  # The kernel's files say that they are empty.
  [ "$size" != 0 ] && [ "$size" -le "$1" ] && has_digest "$path" || return
  case $row in -???------*) look_for_hidden ;; esac
  report row "$row" fingerprint "$2 $4 $5 " pooled "$size"
  pool=$pool$path$newline
}

close_pool() {
  [ "$pool" ] || return 0
  IFS=$newline
  # shellcheck disable=SC2086 # It is split into lines.
  set -- $pool
  unset IFS
  report_output pool cat "$@" 2>/dev/null
}
