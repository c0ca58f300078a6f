# Renames an entry. Between disks, mv would delete the destination before it copies, and could stop
# with half of the source gone. So there, the copy is made whole under a hidden name first.
#
# Outputs: reports a copy as `disowned` if it has lost owners, which only root may give. No undo could
# bring those back, so the change is then not saved.

. ./variables.sh
. ./clear-up.sh

# copy_tree FROM TO
# revert-fully.sh has one that also carries what this host's cp does not.
copy_tree() {
  cp -a "$1" "$2"
}

count_foreign() {
  find "$1" ! -user "$(id -u)" -o ! -group "$(id -g)" | wc -l
} 2>/dev/null

check_owners() {
  disowned=
  [ "$(count_foreign "$original")" != "$(count_foreign "$copy")" ] || return 0
  disowned=1
  [ "${must_be_saved-}" ] || return 0
  echo 'it cannot keep its owners on the other disk, so that could not be undone' >&2
  return 1
}

# move FROM TO
move() {
  if [ -z "$between_disks" ]; then
    mv -f "$1" "$2"
    return
  fi
  copy=${2%/*}/.mcp-ssh-$id-$step-copy original=${1%/*}/.mcp-ssh-$id-$step-moved
  if copy_tree "$1" "$copy" && mv "$1" "$original"; then
    if check_owners && mv -f "$copy" "$2"; then
      # shellcheck disable=SC2034 # apply.sh reads it.
      [ -z "$disowned" ] || { report disowned "$2" && unsaved=1; }
      discard "$original" 2>/dev/null || report leftover "$original"
      return 0
    fi
    mv "$original" "$1"
  fi
  discard "$copy" 2>/dev/null
  return 1
}
