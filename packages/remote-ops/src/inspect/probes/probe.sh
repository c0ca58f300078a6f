# Starts every inspection. Probes run side by side and share nothing, so one that hangs holds up no other.
# No script that follows may use a here-document, for which a shell writes a file: the disk may be full.
#
# Outputs: lines on stdout, each written whole.
#   NUMBER begin SECONDS LABEL        It may take so long.
#   NUMBER line CUT TEXT              CUT bytes of it were left out.
#   NUMBER end SENT ALL CODE REASON   How many lines were sent, of how many, then how the probe ended.

# Inputs
: "${usual_seconds?}" # How long a probe may take, unless it is a slow one.

. ../../os/system-environment.sh
. ../../shell/newline.sh

unset BLOCK_SIZE BLOCKSIZE DF_BLOCK_SIZE DU_BLOCK_SIZE LS_BLOCK_SIZE QUOTING_STYLE GREP_OPTIONS CDPATH
labels='' number=0

has() {
  command -v "$1" >/dev/null 2>&1
}

has_proc() {
  [ -r /proc/self/mountinfo ]
}

fail() {
  printf '%s\n' "$1" >&2
  exit 1
}

# Says that the lines which follow come from this path, so that a denied one can be left out by any of its names.
cite() {
  printf '<from>\t%s\t%s\n' "$1" "$(readlink -f "$1" 2>/dev/null)"
}

# Prints those of the files that exist, each under its name.
print_files() {
  for file; do
    [ -f "$file" ] || continue
    cite "$file"
    printf '# %s\n' "$file"
    cat "$file" || exit
    echo
  done
}

# Calls `$1` in this shell, with each line of `$2` that is not empty.
for_each_line() {
  action=$1
  set -f
  IFS=$newline
  # shellcheck disable=SC2086 # Splitting it is the point.
  set -- $2
  unset IFS
  set +f
  for line; do "$action" "$line"; done
}

# `probe LABEL COMMAND…` starts a probe, unless another topic has.
probe() {
  slow_probe "$usual_seconds" "$@"
}

# The same, with the seconds that it may take in front.
slow_probe() {
  case $labels in *"<$2>"*) return 0 ;; esac
  labels="$labels<$2>" number=$((number + 1))
  printf '%s begin %s %s\n' "$number" "$1" "$2"
  shift 2
  {
    said=$("$@" 2>&1 >&3 3>&-)
    printf '\n%s %s\n' "$?" "${said%%"$newline"*}"
  } 3>&1 | awk -v number="$number" '
    NR > 1 && held != "" && ++all <= 5000 {
      text = substr(held, 1, 2000)
      printf "%s line %d %s\n", number, length(held) - length(text), text
      fflush()
      sent++
    }
    { held = $0 }
    END { printf "%s end %d %d %s\n", number, sent, all, substr(held, 1, 2000) }' &
}
