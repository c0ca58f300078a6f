# A step's stage: a private folder on the disk that it changes, where new entries wait in
# `new-STEP`, and old ones are set aside in `old-STEP`.
#
# Outputs: `$stage`, from find_stage and open_stage.

. ./variables.sh
. ./clear-up.sh

is_ours() {
  is_folder "$1" && [ -O "$1" ]
}

find_stage() {
  stage=$stage_folder/.mcp-ssh-$id
  is_ours "$stage" && return
  stage=${TMPDIR:-/tmp}/.mcp-ssh-$id
  is_ours "$stage" && [ -e "$stage/for-$step" ]
}

stage_is_beside() {
  [ "$stage" = "$stage_folder/.mcp-ssh-$id" ]
}

# New entries get their group as they would in the folder itself. BusyBox's `mkdir -m` drops the bit,
# and only a member of the group can set it again.
restore_setgid() {
  chmod g+s "$stage" 2>/dev/null
  [ ! -g "$stage" ] || return 0
  rmdir "$stage" && (umask 077 && mkdir "$stage") || return
  # A default ACL wins over the umask.
  case $(ls -ld "$stage") in d???--[-S]---*) ;; *) chmod 700 "$stage" || : ;; esac
}

# Makes the first stage and its two folders with one process. Nobody knows its name yet, so nobody can
# have put a link there.
open_first_stage() {
  stage=$stage_folder/.mcp-ssh-$id
  [ "$step" = 1 ] && [ -z "$saved_in" ] && [ ! -g "$stage_folder/" ] && ! exists "$stage" || return
  mkdir -m 700 "$stage" "$stage/old-1" "$stage/new-1" 2>/dev/null && remove_at_end "$stage" && return
  ! is_ours "$stage" || discard "$stage"
  return 1
}

# A file can be written in place from anywhere, so its stage may lie in the temp folder.
open_stage() {
  find_stage && return
  stage=$stage_folder/.mcp-ssh-$id
  # On a disk that has no modes, BusyBox makes the folder and then fails.
  if refusal=$(mkdir -m 700 "$stage" 2>&1) || is_ours "$stage"; then
    remove_at_end "$stage"
    [ ! -g "$stage_folder/" ] || [ -g "$stage" ] || restore_setgid
    return
  fi
  stage=${TMPDIR:-/tmp}/.mcp-ssh-$id
  case $kind in overwrite | replace)
    is_ours "$stage" || { mkdir -m 700 "$stage" && remove_at_end "$stage"; } && true >"$stage/for-$step" && return
    ;;
  esac 2>/dev/null
  report path "$folder/${1#./}"
  printf '%s\n' "$refusal" >&2
  return 1
}

# carry FROM TO [by_rename]
# Takes what a step has saved between a stage and a journal: by a rename, or else as a copy.
carry() {
  if [ "${3-}" ] || { [ -z "$disk" ] && stage_is_beside; }; then carrier='mv'; else carrier='copy_tree'; fi
  $carrier "$1" "$2" || return
  [ ! -d "$1.in-place" ] || $carrier "$1.in-place" "$2.in-place"
}
