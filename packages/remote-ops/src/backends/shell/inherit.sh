# Gives staged files all that the files which they overwrite have: mode, owner, ACL, extended
# attributes and label. Any that has not proved to carry it all is marked to be written in place.
#
# Outputs: none.

. ./variables.sh
. ./copier.sh
. ../../shell/newline.sh

octal=''

# take_traits ROWS PATH SHOWN_AS
# Reads the first of the rows, or asks again where ls has not shown that path as it is.
take_traits() {
  row=${1%%"$newline"*}
  case $row in *" $3") ;; *) row=$(ls -ldn"$labels" "$2") ;; esac
  # shellcheck disable=SC2086 # The row is to be split.
  set -- $row
  permissions=$1 links=$2 ids=$3:$4 traits="$1 $3:$4 ${labels:+$5}"
}

# can_be_swapped NAME
can_be_swapped() {
  take_traits "$new_rows" "$incoming/$1" "$incoming/$1"
  staged_traits=$traits staged_ids=$ids
  take_traits "$old_rows" "$folder/$1" "$1"
  [ "$links" = 1 ] || return
  if [ "$copier" = gnu ]; then
    [ "$cloned" ] || clone "$1" || return
    [ "$cloned" ] || { take_traits '' "$incoming/$1" "$1" && staged_traits=$traits && take_traits '' "$folder/$1" "$1"; }
    [ "$staged_traits" = "$traits" ]
  else
    # A longer string ends in a mark for an ACL or extended attributes, as a folder's default ACL leaves too.
    case "${staged_traits%% *} $permissions" in ??????????' '??????????) ;; *) return 1 ;; esac
    [ "$staged_traits" = "$traits" ] && return
    to_octal "$permissions"
    [ "$staged_ids" != "$ids" ] || ids=
    set_attributes "$ids" "$octal" "$incoming/$1" 2>/dev/null
  fi
}

clone() {
  cd "$folder/" && cp --attributes-only --preserve=mode,ownership,xattr${labels:+,context} "$@" "$incoming/" 2>/dev/null
}

# One ls shows the old files and then the staged ones, since a dot sorts before a slash.
list_both() {
  names_left=$#
  for name; do set -- "$@" "$incoming/$name"; done
  old_rows=
  ! cd "$folder/" || old_rows=$(ls -ldn"$labels" "$@")$newline
  new_rows=$old_rows
  while [ "$names_left" -gt 0 ]; do
    new_rows=${new_rows#*"$newline"} names_left=$((names_left - 1))
  done
}

inherit() {
  [ "$copier" ] || choose_copier
  may_swap='' cloned=''
  if [ "$copier" != none ] && [ "$copier" != blind ] && stage_is_beside; then
    may_swap=1
    [ "$copier" = gnu ] && clone "$@" && cloned=1
    list_both "$@"
  fi
  for name; do
    if [ -z "$may_swap" ] || ! can_be_swapped "$name"; then
      { chmod 600 "$incoming/$name" 2>/dev/null || [ -r "$incoming/$name" ]; } &&
        mark_in_place "$incoming" "$name" "$mode" "$owner" || return
    fi
    old_rows=${old_rows#*"$newline"} new_rows=${new_rows#*"$newline"}
  done
}
