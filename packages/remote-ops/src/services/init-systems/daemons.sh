# Finds the processes that stand for a SysV service, wherever its script keeps them.

# What init-script.sh has set.
name=${name-} script=${script-}

# Prints the commands that the script runs for its status, if a shell runs it.
trace_status() {
  IFS= read -r opening <"$script"
  case $opening in
    *init-d-script*) set -- sh -x /lib/init/init-d-script ;;
    '#!'*bash*) set -- bash -x ;;
    '#!'*[/\ ]sh | '#!'*[/\ ]sh\ * | '#!'*dash*) set -- sh -x ;;
    *) return ;;
  esac
  { env -i PATH="$PATH" LANG="$LANG" "$@" "$script" status >/dev/null; } 2>&1
}

# Prints `file PATH` and `program NAME` for what a trace names as the daemon's.
list_leads() {
  tr -d "'\"" | awk '/^[+]/ {
    for (at = 2; at <= NF; at++) {
      value = $at; sub(/^[^\/=]*=/, "", value)
      if (value ~ /^\/.*[.\/]pid$/) print "file", value
      else if ($at ~ /^(DAEMON|daemon|exec|--exec)=./ || $(at - 1) == "--exec") print "program", value
    }
    if ($2 ~ /(^|\/)(pidof|pgrep)$/) print "program", $NF
  }' | sort -u
}

# Takes PIDs, and prints the oldest, whose workers may come and go. `:new` follows if it is under a second old.
print_oldest() {
  for pid in self "$@"; do cat "/proc/$pid/stat"; done | awk '
    { pid = $1; sub(/.*[)] /, "") }
    NR == 1 { now = $20; next }
    $1 != "Z" && (!oldest || $20 < born || ($20 == born && pid < oldest)) { oldest = pid; born = $20 }
    END { if (oldest) printf "%s%s ", oldest, (now - born < 100 ? ":new" : "") }'
}

# shellcheck disable=SC2046 # One word for each PID.
print_daemons() {
  {
    printf 'file %s\n' "/var/run/$name.pid" "/var/run/$name/$name.pid"
    trace_status | list_leads
  } | while read -r kind lead; do
    case $kind:$lead in
      file:*) [ ! -f "$lead" ] || print_oldest $(head -n 1 "$lead" | tr -cs 0-9 ' ') ;;
      program:[!-]*) print_oldest $(pidof -x "$lead" || pidof "$lead") ;;
    esac
  done
} 2>/dev/null
