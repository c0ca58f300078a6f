# What a write in place must do differently for a program. One that is running would be wrecked, so it
# is swapped after all, if that loses no ACL that matters. Any other gets back the capabilities that a
# write clears. It comes after revert.sh, whose hooks it fills.
#
# Outputs: reports each file that was `swapped` with attributes unseen, and `unseen-capabilities`. A file is
# refused as `running` or `capable`.

. ./variables.sh
. ./extended.sh

# swap_those_running NAME...
swap_those_running() {
  [ -d /proc/self/fd ] && stage_is_beside || return 0
  set +f
  # shellcheck disable=SC2010 # Only ls shows where many links lead.
  open_files=$({
    ls -l /proc/[0-9]*/fd/
    cat /proc/[0-9]*/maps
  } 2>/dev/null | grep -F " $folder/" && echo .)
  set -f
  for name; do
    target=$folder/${name#./}
    is_running && read_traits "$target" && [ "$links" = 1 ] || continue
    swap_running "$name" || blame "$name" || return
  done
}

# A line of `maps` has a space before the path, where ls has an arrow. What is only open counts if it
# is a script or a Java archive. Another account's processes are hidden, but the kernel refuses to open
# a program that is running.
is_running() {
  case $open_files in
    *[!\>]" $target$newline"*) return 0 ;;
    *" $target$newline"*)
      [ -x "$target" ] && return 0
      case $(magic_of "$target") in '#!'* | PK*) return 0 ;; esac
      ;;
  esac
  [ -x "$target" ] && [ -w "$target" ] && ! { true >>"$target"; } 2>/dev/null
}

magic_of() {
  dd if="$1" bs=4 count=1 | tr -d '\000'
} 2>/dev/null

# swap_running NAME
swap_running() {
  content=$incoming/${1#./}
  IFS=, read -r new_mode new_owner <"$incoming.in-place/$1"
  to_octal "$permissions"
  new_mode=${new_mode:-$octal}
  choose_reader
  if ! can_replace_safely; then
    report running "$target"
    echo 'Text file busy' >&2
    return 1
  fi
  { set_attributes "$ids" '' "$content" && set_attributes "$new_owner" '' "$content"; } 2>/dev/null || return 0
  require_capabilities_settable && copy_extended "$target" "$content" && set_attributes '' "$new_mode" "$content" &&
    rm "$incoming.in-place/$1" || return
  [ "$sees_all" ] || report swapped "$target"
}

# The group's bits are the most that an ACL grants, and with none of them Linux passes it over. A folder
# that hands down an ACL shows that they are in use here, and has given one to the new file.
can_replace_safely() {
  [ "$sees_all" ] || [ ! -e /sys/fs/selinux/enforce ] || return
  [ "$sees_acls" ] || [ $((0$new_mode & 070)) = 0 ] || disk_has_no_acls && return
  if command -v getfattr >/dev/null; then
    ! shows_acl "$target" && ! shows_acl "$content"
  else
    [ $((0$new_mode >> 3 & ~0$new_mode & 7)) = 0 ] && ! hands_down_acl
  fi
}

shows_acl() {
  getfattr -n system.posix_acl_access "$1" >/dev/null 2>&1
}

# A default ACL wins over the umask.
hands_down_acl() {
  (umask 777 && true >"$stage/umask-$step") 2>/dev/null
  case $(ls -l "$stage/umask-$step") in ----------*) return 1 ;; esac
}

# A mount point with an escape in its name could be the one, so then nothing is known.
disk_has_no_acls() {
  nearest='' its_kind=''
  while read -r _ point disk_type options _; do
    point=${point%/}
    case $point in *\\*) case $folder in "${point%%\\*}"*) return 1 ;; esac ;; esac
    case $folder/ in "$point"/*) [ ${#point} -lt ${#nearest} ] || nearest=$point its_kind=$disk_type,$options, ;; esac
  done </proc/self/mounts
  case $its_kind in vfat,* | exfat,* | msdos,* | ramfs,* | ubifs,* | *,noacl,*) ;; *) return 1 ;; esac
} 2>/dev/null

# Sets `$capabilities` to the target's. Only root may set them, even to what they are.
require_capabilities_settable() {
  capabilities=$(list_extended "$target" -prune | sed -n 's|.*//\(capabilities=\)|\1|p; s|.*//\(security\.capability=\)|\1|p')
  [ -z "$capabilities" ] || put_attribute "${capabilities%%=*}" "${capabilities#*=}" "$target" && return
  report capable "$target"
  return 1
}

# rewrite_program NAME
rewrite_program() {
  target=$folder/${1#./} capabilities=''
  if [ -x "$target" ] && choose_reader; then
    if [ "$sees_capabilities" ]; then
      require_capabilities_settable || return
    else
      case $(magic_of "$target")$(magic_of "$incoming/$1") in *ELF*) report unseen-capabilities 1 ;; esac
    fi
  fi
  rewrite "$1"
  rewritten=$?
  set_extended '' "$capabilities" "$folder/${1#./}" && return "$rewritten"
}
