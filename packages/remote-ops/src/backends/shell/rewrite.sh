# Writes a file in place, where a rename would lose its hard links, owner or ACL, or cannot work.
# A file `NAME` in `FOLDER.in-place` marks `FOLDER/NAME` as such content, and holds the mode and the
# owner that go with it, as `MODE,OWNER`. An empty one is to stay as it is.
#
# Outputs: sets `$torn` if a file is left half written with no old copy.

. ./variables.sh
. ./from-byte.sh
. ./traits.sh
. ./blind.sh

torn=

# mark_in_place FOLDER NAME MODE OWNER
mark_in_place() {
  [ -d "$1.in-place" ] || mkdir "$1.in-place" || return
  echo "$3,$4" >"$1.in-place/$2"
}

# dd reports on stderr even when all is well.
quietly() {
  complaint=$("$@" 2>&1) && return
  printf '%s\n' "$complaint" >&2
  return 1
}

resize() {
  quietly dd if=/dev/null of="$1" bs=1 seek="$2"
}

# The copy gets its name last, so that one which is there is whole.
save_copy() {
  [ -e "$outgoing/$1" ] && return
  [ "$journal$may_revert" ] || return 0
  if cat "$target" >"$stage/saving" && mark_in_place "$outgoing" "$1" "$current_mode" "$current_owner"; then
    touch -r "$target" "$stage/saving"
    mv "$stage/saving" "$outgoing/$1" && return
  fi
  rm -f "$stage/saving"
  unsaved=1
  [ -z "$may_revert" ]
}

# The file grows first, so that a full disk shows while the old bytes are all there.
make_room() {
  quietly dd if=/dev/null of="$target" conv=notrunc || return
  [ "$new_size" -gt "$current_size" ] || return 0
  from_byte "$current_size" "$content" >>"$target" && return
  resize "$target" "$current_size"
  return 1
}

# While it is written, the file is open to no one that either mode shuts out.
narrow_access() {
  [ "$new_owner$new_mode" ] || return 0
  set_attributes "$new_owner" "${new_mode:+$(printf %o $((0$current_mode & 0$new_mode | 0200)))}" "$target"
}

# rewrite NAME
rewrite() {
  content=$incoming/$1 target=$folder/$1
  IFS=, read -r new_mode new_owner <"$incoming.in-place/$1"
  read_traits "$content" || return
  new_size=$size
  read_traits "$target" || return
  to_octal "$permissions"
  current_mode=$octal current_owner=$ids current_size=$size
  # Setting even the same value fails on another user's file.
  [ "$new_owner" != "$current_owner" ] || new_owner=
  [ "$new_mode" != "$current_mode" ] || [ ! -w "$target" ] || new_mode=
  save_copy "$1" || return
  case $target in
    /proc/* | /sys/*) cat "$content" >"$target" && return ;;
    *)
      hide "$1" "$current_mode"
      narrow_access && make_room && {
        write_over && reveal "$1" || return
        # Only the staged copy has been synced. It comes last, so that nobody is shut out meanwhile.
        dd if=/dev/null of="$folder/$1" conv=notrunc,fsync 2>/dev/null
        return 0
      }
      ;;
  esac
  set_attributes "${new_owner:+$current_owner}" "$current_mode" "$target" 2>/dev/null
  reveal "$1" || return
  # The content is untouched, so there is nothing to put back.
  [ "$outgoing" != "$stage/old-$step" ] || rm -f "$outgoing/$1"
  return 1
}

write_over() {
  if ! { quietly dd if="$content" of="$target" bs=1048576 conv=notrunc && resize "$target" "$new_size"; } &&
    ! cat "$content" >"$target"; then
    # shellcheck disable=SC2034 # It is an output.
    [ "$may_revert$journal" ] && [ -z "$unsaved" ] || torn=1
    return 1
  fi
  # Only a file's owner may set its time, or the setuid that a write clears.
  touch -r "$content" "$target" 2>/dev/null
  [ "$current_mode" -lt 1000 ] || [ "$new_mode$new_owner" ] || chmod "$current_mode" "$target" 2>/dev/null
  set_attributes '' "$new_mode" "$target"
}
