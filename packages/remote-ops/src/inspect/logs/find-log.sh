# Finds where a log is kept, and what the host's clock says. It changes nothing.
#
# Outputs: reports. `now`; `since` and `before`, each as seconds in UTC and the zone's offset then,
# and if the clocks go back near it, when that is, and the offsets before and after;
# `journal`, with `unit` or `identifier` if it knows the name; `by-sudo` if sudo is to read it;
# `set-back` if its entries pass a bound more than once; `partial` if the system's entries are hidden; `logread`; `tagged` if a unit is to be picked out of
# the system's log; `other` for a file of the unit that is not read; `unlisted`; and for each `file`,
# its `real` path and its `row`.

# Inputs
: "${log_path?}" # The absolute path of a file, or empty.
: "${unit?}"     # A checked name, or empty.
: "${allowed?}"  # The words that start a call of journalctl which sudo allows, or empty.
: "${since?}"    # `ago`, `utc` or `local`, a space and seconds. Or empty.
: "${before?}"   # The same.

# Exit codes
readonly EXIT_NO_AWK=80 # Nothing can be filtered here.

. ../../backends/shell/real-paths.sh
. ../../backends/shell/describe-paths.sh
. ../../backends/shell/report.sh
. ./journal-order.sh

# offset_at SECONDS
# BSD's form comes first, since -d once set the kernel's zone there.
offset_at() {
  zone=$(date -r "$1" +%z 2>/dev/null || date -d "@$1" +%z 2>/dev/null || date +%z)
  hours=${zone%??}
  offset=$((${zone%????}1 * ((1${hours#?} - 100) * 3600 + (1${zone#???} - 100) * 60)))
}

# report_instant NAME SECONDS
report_instant() {
  early=$(($2 - 7200)) late=$(($2 + 7200)) setback=''
  offset_at "$early" && old=$offset && offset_at "$late" && new=$offset || return
  if [ "$old" -gt "$new" ]; then
    while [ $((late - early)) -gt 1 ]; do
      middle=$(((early + late) / 2))
      offset_at "$middle"
      if [ "$offset" = "$old" ]; then early=$middle; else late=$middle; fi
    done
    setback=" $late $old $new"
  fi
  [ "$old" = "$new" ] || offset_at "$2"
  report "$1" "$2 $offset$setback"
  bounds="$bounds $2"
}

# report_moment NAME [KIND SECONDS]
report_moment() {
  case ${2-} in
    '') ;;
    ago) report_instant "$1" $((now - $3)) ;;
    utc) report_instant "$1" "$3" ;;
    local)
      offset_at "$3" && offset_at $(($3 - offset)) || return
      report "$1" "$(($3 - offset)) $offset"
      bounds="$bounds $(($3 - offset))"
      ;;
  esac
}

# Reports a file, and then those beside it whose names could be a predecessor's.
report_files() {
  require_regular "$1"
  folder=${1%/*} name=${1##*/}
  [ -r "$folder/" ] || report unlisted "$folder/"
  stem=${name%.*}
  [ "$name" != current ] || stem=@
  set +f
  set -- "$1" "$folder/${stem:-$name}"*
  set -f
  for file; do
    shift
    [ -f "$file" ] || continue
    set -- "$@" "$file"
    report file "$file"
    printf 'real\0'
    print_real_paths "$file"
  done
  dereference=-L
  report rows "$(describe "$@")
"
}

journalctl=journalctl

journal_has() {
  [ "$($journalctl --no-pager --quiet --lines=1 --output=short-unix "$1" 2>/dev/null)" ]
}

# Only sudo can read all of its rules, and a refusal would land in the security log.
use_sudo() {
  # shellcheck disable=SC2086 # They are words.
  [ "$allowed" ] && sudo -n -l -- $allowed --no-pager --quiet --all >/dev/null 2>&1 || return
  journalctl="sudo -n -- $allowed"
  report by-sudo 1
}

find_in_journal() {
  command -v journalctl >/dev/null && [ -d /run/systemd/journal ] || return
  if ! journal_has --system && ! use_sudo; then
    [ "$(id -u)" != 0 ] || return
    report partial 1
    # A file that the account may read tells more than its own entries do.
    [ ! -r /var/log/syslog ] && [ ! -r /var/log/messages ] || return
  fi
  for bound in $bounds; do
    if $journalctl --no-pager --header 2>/dev/null | crosses_back "$bound"; then report set-back 1; fi
  done
  if [ -z "$unit" ]; then
    report journal ''
  elif journal_has "--unit=$unit"; then
    report journal unit
  else
    journal_has "--identifier=$unit" && report journal identifier
  fi
}

# own_files COMMAND
# Calls the command with each file in which a service may log, until it succeeds.
own_files() {
  service=${unit%.service}
  for own in "$service.log" "$service/current" "runit/$service/current" "$service/error.log" \
    "$service/error_log" "$service/$service.log" "$service/$service-server.log" "$service" "$service/access.log"; do
    [ -f "/var/log/$own" ] && "$1" "/var/log/$own" && return
  done
  return 1
}

# shellcheck disable=SC2317 # own_files calls it.
report_other() {
  report other "$1"
  return 1
}

choose_file() {
  report_files "$1"
  return 0
}

find_system_log() {
  [ -z "$unit" ] || report tagged 1
  logread >/dev/null 2>&1 && report logread 1 && return
  for system_log in syslog messages system.log socklog/everything/current everything.log; do
    [ -f "/var/log/$system_log" ] && choose_file "/var/log/$system_log" && return
  done
}

command -v awk >/dev/null || exit "$EXIT_NO_AWK"
PATH=$PATH:/sbin:/usr/sbin
cd / || exit
now=$(date +%s) bounds=''
report now "$now"
# shellcheck disable=SC2086 # Each is two words.
report_moment since $since && report_moment before $before || exit

if [ "$log_path" ]; then
  report_files "$log_path"
elif [ "$unit" ]; then
  own_files report_other
  [ ! -d "/var/log/$service" ] || [ -x "/var/log/$service" ] || report unlisted "/var/log/$service/"
  find_in_journal || own_files choose_file || find_system_log
else
  find_in_journal || find_system_log
fi
exit 0
