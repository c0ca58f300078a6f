# Reads several small files with one stat and one cat. It follows survey.sh, whose functions it uses.
#
# Outputs: as read_probed, but in place of a file's bytes reports its size as `joined`. The bytes of
# all follow as one `joint`, which the caller parts by those sizes.

. ../../shell/newline.sh

# The survey sets these.
path=${path-} gnu_row=${gnu_row-} checksummer=${checksummer-} size=${size-} fingerprint=${fingerprint-}

# begin_joint_read PATH...
# None of them holds a newline.
begin_joint_read() {
  joined_paths='' joint_rows=''
  choose_checksummer 2>/dev/null && [ "$checksummer" != "${checksummer#sha256}" ] || return 0
  joint_rows=$(stat -c "$gnu_row" "$@" 2>/dev/null)$newline
}

# read_jointly MOST_BYTES GIVEN_PATH
read_jointly() {
  row=${joint_rows%%"$newline"*}
  if [ "${row#*/}" = "$2//" ]; then
    joint_rows=${joint_rows#*"$newline"}
    [ "$path" = "$2" ] && join_read "$1" && return
  fi
  read_probed "$1"
}

# join_read MOST_BYTES
join_read() {
  split_row
  # The kernel's files say that they are empty.
  [ "$size" != 0 ] && [ "$size" -le "$1" ] && has_digest "$path" || return
  case $row in -???------*) look_for_hidden ;; esac
  report row "$row" fingerprint "$fingerprint" joined "$size"
  joined_paths=$joined_paths$path$newline
}

end_joint_read() {
  [ "$joined_paths" ] || return 0
  IFS=$newline
  # shellcheck disable=SC2086 # It is split into lines.
  set -- $joined_paths
  unset IFS
  report_output joint cat "$@" 2>/dev/null
}
