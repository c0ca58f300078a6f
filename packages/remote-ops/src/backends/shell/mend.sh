# Puts a file back in its place, where a change that was killed has left a copy standing in for it
# (see blind.sh). The file gets what the copy holds. The caller adds calls of `mend`, and then of `finish`.
#
# Outputs: reports each path that was `mended`. After a failure it reports the `path` at fault.

# Inputs
: "${mend_id?}" # Random, for the locks.

. ./take-locks.sh
. ./stage.sh
. ./traits.sh

# shellcheck disable=SC2034 # take-locks.sh reads them.
id=$mend_id lock_minutes=30
listed=- permissions='' octal='' ids=''
trap '' HUP INT TERM PIPE

# Sets `$hidden` and `$copy`. A shell's stage hides one file, and its copy is a link to marked content.
# An SFTP stage names each.
find_hidden() {
  set +f
  set -- "${path%/*}"/.mcp-ssh-*/*-[0-9]*/"${path##*/}"
  set -f
  for copy; do
    stage=${copy%/*/*}
    [ "$path" -ef "$copy" ] && is_ours "$stage" || continue
    hidden=$stage/original
    [ -f "$hidden" ] && [ -e "${copy%/*}.in-place/${path##*/}" ] && return
    set +f
    for hidden in "$stage"/*-original-"${path##*/}"; do
      set -f
      named=${hidden##*/}
      [ -f "$hidden" ] && [ "${named#*-original-}" = "${path##*/}" ] && return
    done
  done
  return 1
}

put_back() {
  read_traits "$hidden" && to_octal "$permissions" || return
  mark=${copy%/*}.in-place/${path##*/} new_mode='' new_owner=''
  [ ! -e "$mark" ] || IFS=, read -r new_mode new_owner <"$mark"
  [ "$new_owner" != "$ids" ] || new_owner=
  { [ -w "$hidden" ] || chmod u+w "$hidden"; } && cat "$path" >"$hidden" && touch -r "$path" "$hidden" &&
    set_attributes "$new_owner" "${new_mode:-$octal}" "$hidden" || return
  dd if=/dev/null of="$hidden" conv=notrunc,fsync 2>/dev/null
  mv -f "$hidden" "$path"
}

# mend PATH
# A change that is still alive holds the lock, and puts the file back by itself.
mend() {
  path=$1
  if [ "${path%/*}" != "$listed" ]; then
    listed=${path%/*}
    set +f
    set -- "$listed"/.mcp-ssh-*/*original*
    set -f
    any_hidden=$1
  fi
  [ -e "$any_hidden" ] && find_hidden || return 0
  take_lock "$path" || finish $?
  find_hidden || return 0
  put_back || { report path "$path" && finish 1; }
  report mended "$path"
}

# finish STATUS
finish() {
  clear_up
  exit "$1"
}
