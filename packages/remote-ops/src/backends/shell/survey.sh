# Finds out what a change needs to know, and alters nothing. The caller defines `survey_links`, and adds
# calls to these functions.
#
# Outputs: reports, in which a value that may hold NULs is ended by the marker and a NUL instead.
# Each probe starts with a `probe` report.

# Inputs
: "${marker?}" # Random, so that no file holds it.
: "${home?}"   # The login's home.

. ./prelude.sh
. ./report.sh
. ./locate.sh
. ./locks.sh
. ./fingerprint.sh
. ./watch.sh
. ./way-in-links.sh
. ../../shell/state-folder.sh

# report_output NAME COMMAND...
report_output() {
  printf '%s\0' "$1:"
  shift
  "$@"
  status=$?
  printf '%s\0' "$marker"
  return "$status"
}

give_up() {
  report path "$1"
  exit 1
}

# probe PATH FOLLOW
probe() {
  locate "$1" "$2" || give_up "$1"
  for place in "${path%/*}" /tmp; do
    name_lock "$path" "$place"
    await_lock "$path" || exit
    [ "$tenths" = 0 ] || report waited 1
    [ ! -w "$place/" ] || break
  done
  report probe "$path" base "$base"
  [ -z "$blocked" ] || report blocked 1
  [ -w "$base/" ] || report base-read-only 1
  exists "$path" || return 0
  [ -w "$path" ] || report read-only 1
  # shellcheck disable=SC3017 # Every shell has it.
  [ ! -k "$base/" ] || [ -O "$base/" ] || report sticky-for "$(id -u)"
  [ ! -L "$path" ] || { read_link "$path" && report target "$target"; }
}

# A copy may be standing in for the file. See mend.sh.
# shellcheck disable=SC2034 # guess.sh reads it.
look_for_hidden() {
  set +f
  set -- "$base"/.mcp-ssh-*/*original*
  set -f
  [ ! -e "$1" ] || { beside_hidden=1 && report beside-hidden 1; }
}

describe_probed() {
  [ ! -f "$path" ] || look_for_hidden
  ! exists "$path" || report_output row describe "$path" || give_up "$path"
}

# read_probed MOST_BYTES
# Whoever gets the bytes can work out their SHA-256. Any other digest is taken before them, so a change
# between the two shows as a conflict later.
read_probed() {
  exists "$path" || return 0
  take_row "$path" || give_up "$path"
  report row "$row"
  case $row in -???------*) look_for_hidden ;; esac
  if has_digest "$path"; then
    choose_checksummer || give_up "$path"
    if [ "${wants_digest-}" ] || [ "$size" -gt "$1" ] || [ "$checksummer" = "${checksummer#sha256}" ]; then
      take_digest "$path" || give_up "$path"
    fi
    [ "$size" -gt "$1" ] || report_output bytes cat "$path" || give_up "$path"
  elif [ -f "$path" ] && [ ! -L "$path" ] && [ "$size" -le "$largest_file" ]; then
    report unreadable 1
  fi
  report fingerprint "$fingerprint" digest "$digest"
}

# A bind mount, or a file system that ignores case, gives a folder names that no link explains.
name_probed() {
  is_folder "$path" || return 0
  set +f
  for other in / /* "$home" "$HOME"; do
    [ "$path" -ef "$other" ] && [ ! -L "$other" ] && report alias "$other"
  done
  set -f
  for other in "$home" "$HOME"; do
    cd -P "$other" 2>/dev/null && report home "$other" && report home "$PWD"
  done
}

report_account() {
  report account "$(id -u)"
}

report_groups() {
  report groups "$(id -G)"
}

# look_up KIND NAME
look_up() {
  if [ "$1" = user ]; then
    report uid "$(id -u -- "$2")"
  else
    report gid "$({ getent group "$2" || cat /etc/group; } | while IFS=: read -r name _ number _; do
      [ "$name" != "$2" ] || echo "$number"
    done)"
  fi 2>/dev/null
}

# Sets `$store`, and enters it or the nearest folder above. Fails if it cannot.
locate_store() {
  store=
  if ! find_state_folder && exists "$state"; then
    store=$state/changes
    return 1
  fi
  locate "$state/changes/record" '' 2>/dev/null && store=${path%/*}
}

survey_store() {
  locate_store || return 0
  report_output free df -Pk . 2>/dev/null
  set +f
  [ "$base" != "$store" ] || printf 'record\0%s\0' *
  set -f
}

# All that seldom changes from one survey to the next.
survey_surroundings() {
  survey_links
  if locate_store && [ -z "$blocked" ] && [ -w . ]; then report usable 1; fi
  report store "$store"
  if [ -r /proc/self/mounts ]; then
    report_output mounts cut -d , -f 1 /proc/self/mounts
  else
    report_output mounted env PATH="$PATH:/sbin" mount 2>/dev/null
  fi
  ! command -v tar >/dev/null || report tar 1
}

# The surroundings come last, after a mark if the host could hash them again.
survey_host() {
  probed=${path-}
  survey_store
  path=$probed
  ! command -v sha256sum >/dev/null || report surroundings "$marker"
  survey_surroundings
  exit 0
}
