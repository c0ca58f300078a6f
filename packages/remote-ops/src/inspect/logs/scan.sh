# Filters a log where it is. The caller adds calls to scan_journal, scan_logread or scan_file, and then to finish.
#
# Outputs: the rows of entries.sh. `f` and its number come before those of a file; `!` and a reason after
# those of a source that could not be read to its end; `+` if something was left unread because there was
# enough; `?` if a file was not wholly searched for entries that are out of order; and `.` last.

# Inputs
: "${pattern?}"     # An extended regex, or empty.
: "${ignore_case?}" # For that.
: "${level?}"       # The least severe level that is wanted, from 0 to 7, or empty.
: "${tag?}"         # The program whose lines are wanted from a system's log, or empty.
: "${since?}"       # Seconds in UTC, a space and the zone's offset. Or empty.
: "${before?}"      # The same.
: "${newest?}"      # For the journal and logread, as LOG_NEWEST in times.sh.
: "${count?}"       # How many entries are wanted,
: "${bytes?}"       # and how many bytes of them.
: "${first?}"       # Whether those are the oldest.
: "${summary?}"     # Whether they are to be grouped.

# Exit codes
readonly EXIT_BAD_PATTERN=65 # stderr has grep's reason.

. ../../backends/shell/prelude.sh
. ./times.sh
. ./levels.sh
. ./patterns.sh
. ./entries.sh

# awk reads these as they are, where -v would read escapes in them.
export LOG_SINCE="$since" LOG_BEFORE="$before" LOG_NEWEST="$newest" LOG_TAG="$tag" LOG_LEVEL="$level"
export LOG_FIRST="$first" LOG_SUMMARY="$summary" LOG_REVERSED='' LOG_MIDWAY='' LOG_PARTIAL=''
PATH=$PATH:/sbin:/usr/sbin
unset LANGUAGE
exec 3>&1

match_pattern() {
  LC_ALL=C.UTF-8 grep "-aE${ignore_case:+i}" -e "$pattern" "$@"
}

# BusyBox's grep looks at the pattern only once it has a line.
if [ "$pattern" ]; then
  echo | match_pattern >/dev/null
  [ $? != 2 ] || exit "$EXIT_BAD_PATTERN"
fi

# grep is many times faster than awk, so it goes first wherever it can.
if [ -z "$pattern" ] && [ "${level:-7}" -le 4 ]; then
  pattern=$severe_words ignore_case=1 only_narrows=1
fi

# A lone CR ends a line too, and so do the NULs that a crash or a truncation leaves.
# shellcheck disable=SC2020 # Both become newlines.
split_lines() {
  tr -s '\000\r' '\n\n' || printf 'failed ' >&4
}

mark_matches() {
  match_pattern -n -A "$longest_entry" -B "$longest_entry"
  [ $? -lt 2 ] || printf 'failed ' >&4
}

select_entries() {
  LOG_NUMBERED=${pattern:+1} LOG_COUNT=$count LOG_BYTES=$bytes \
    awk -v "longest_entry=$longest_entry" "$awk_times$awk_levels$awk_patterns$awk_entries" 2>&4 >&3 ||
    printf 'failed ' >&4
}

# scan COMMAND...
# Filters what the command prints, and fails if more of it is needed. A pipeline hides the failure of
# all but its last program, so each says so itself.
scan() {
  said=$(
    {
      { "$@" || printf 'damaged ' >&4; } | split_lines |
        if [ "$pattern" ]; then mark_matches | select_entries; else select_entries; fi
    } 4>&1 2>/dev/null
  )
  case $said in
    # What feeds awk then fails for a broken pipe.
    *stopped*) echo + ;;
    more) return 1 ;;
    *damaged*) echo '!damaged' ;;
    done*) ;;
    *) echo '!failed' ;;
  esac
  case $said in *'done '*)
    # shellcheck disable=SC2086 # It is split into words.
    set -- ${said#*done }
    count=$1 bytes=$2
    ;;
  esac
}

# scan_journal JOURNALCTL... OPTION...
# The journal knows each entry's time and level, and can start at either end.
scan_journal() {
  [ -z "${only_narrows-}" ] || pattern=''
  [ "$first" ] || LOG_REVERSED=1
  LOG_FIRST=1 LOG_LEVEL=''
  scan "$@" --no-pager --quiet --all --no-hostname --output=short-iso ${LOG_REVERSED:+--reverse}
}

scan_logread() {
  scan logread
}

finish() {
  echo .
  exit 0
}
