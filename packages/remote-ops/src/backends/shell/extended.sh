# Compares, sets and copies extended attributes. A list of them has one `NAME=VALUE` a line.
#
# Outputs: `$differing`, `$old_extended` and `$extended`, for the action of each_difference.

. ./prelude.sh
. ./traits.sh
. ./list-extended.sh

permissions='' octal=''

# list_inside PATH
# The lines of an entry and all in it, with paths that start with a dot for the entry.
list_inside() {
  if is_folder "$1"; then
    (cd "$1" 2>/dev/null && list_extended .)
  else
    list_extended "$1" -prune | sed 's|^\(/[^/]\{1,\}\)*//|.//|'
  fi
}

# print_only_in SIGN LINES OTHER_LINES
print_only_in() {
  printf '%s\n' "$2" "$3" "$3" | sort | uniq -u | sed -n "s|//|//$1|p"
}

# print_differences OLD_LINES NEW_LINES
print_differences() {
  [ "$1" = "$2" ] || { print_only_in - "$1" "$2" && print_only_in + "$2" "$1"; } | sort
}

# each_difference ROOT ACTION
# Reads what print_differences has printed. The action gets a path from the root, which is empty for itself.
each_difference() {
  escaped='' old_extended='' extended=''
  while IFS= read -r difference || [ "$escaped" ]; do
    if [ "$escaped" ] && [ "${difference%%//*}" != "$escaped" ]; then
      differing=$escaped.
      case $escaped in *\\*) differing=$(printf %b "$(printf '%s\n' "$differing" | sed 's/\\\\/\\134/g; s/\\/\\0/g')") ;; esac
      differing=${differing%.}
      "$2" "$1" "${differing#.}" || return
      old_extended='' extended=''
    fi
    escaped=${difference%%//*} difference=${difference#*//}
    case $difference in
      -*) old_extended=$old_extended${old_extended:+$newline}${difference#?} ;;
      +*) extended=$extended${extended:+$newline}${difference#?} ;;
    esac
  done
}

# put_attribute NAME VALUE PATH...
# The value `-` removes it.
put_attribute() {
  attribute=$1 value=$2
  shift 2
  case $attribute=$value in
    acl=-)
      # setfacl would give the group's bits what the ACL had for the group.
      for holder_path; do
        read_traits "$holder_path" && to_octal "$permissions" && setfacl -b "$holder_path" &&
          set_attributes '' "$octal" "$holder_path" || return
      done
      ;;
    acl=*) setfacl -k --set "$value" "$@" ;;
    capabilities=*)
      [ "$value" != - ] || value=-r
      for holder_path; do with_sbin setcap "$value" "$holder_path" || return; done
      ;;
    *)
      if [ "$reader" = perl ]; then
        PERL_UNICODE=0 perl -e "$in_perl" set "$attribute" "$value" "$@"
      elif [ "$value" = - ]; then
        setfattr -h -x "$attribute" "$@"
      else
        setfattr -h -n "$attribute" -v "$value" "$@"
      fi
      ;;
  esac
}

# has_attribute NAME VALUE PATH
has_attribute() {
  case $(list_extended "$3" -prune)$newline in
    *"//$1=$2$newline"*) ;;
    *"//$1="*) return 1 ;;
    *) [ "$2" = - ] ;;
  esac
}

# ensure_attribute NAME VALUE PATH...
# Setting what is so already can fail. So can setting a user's attribute on one's own read-only file.
ensure_attribute() {
  put_attribute "$@" 2>/dev/null && return
  wanted_name=$1 wanted_value=$2
  shift 2
  for ensured; do
    has_attribute "$wanted_name" "$wanted_value" "$ensured" && continue
    opened=
    case $wanted_name in user.*) [ -w "$ensured" ] || { chmod u+w "$ensured" && opened=1; } ;; esac
    put_attribute "$wanted_name" "$wanted_value" "$ensured"
    put_status=$?
    [ -z "$opened" ] || chmod u-w "$ensured"
    [ "$put_status" = 0 ] || return 1
  done
}

# set_extended FROM TO PATH...
# Whatever neither list names stays as it is.
set_extended() {
  [ "$1$2" ] || return 0
  choose_reader
  to_remove=${1:+$1$newline} to_set=${2:+$2$newline}
  shift 2
  while [ "$to_remove" ]; do
    case $newline$to_set in
      *"$newline${to_remove%%=*}="*) ;;
      *) ensure_attribute "${to_remove%%=*}" - "$@" || return ;;
    esac
    to_remove=${to_remove#*"$newline"}
  done
  while [ "$to_set" ]; do
    pair=${to_set%%"$newline"*} to_set=${to_set#*"$newline"}
    ensure_attribute "${pair%%=*}" "${pair#*=}" "$@" || return
  done
}

set_difference() {
  set_extended "$old_extended" "$extended" "$1$2"
}

# copy_extended FROM TO
copy_extended() {
  choose_reader
  [ "$sees_acls$sees_capabilities" ] || return 0
  print_differences "$(list_inside "$2")" "$(list_inside "$1")" | (each_difference "$2" set_difference)
}
