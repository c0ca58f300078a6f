# Finds names or lines in a tree, or lines in one file.
#
# Outputs: with no pattern, each name and a NUL. With one, the records of search-files.sh.
# With `literals`, these come after two lists that each end in an empty name: the paths
# that hold one of those, a line each, and the records of search-links.sh.
# On stderr, a line for each folder that was left out: find's complaint, `link` or `special`.

# Inputs
: "${path?}"         # The absolute path.
: "${pattern?}"      # An extended regex, or empty to find names.
: "${ignore_case?}"  # For that, and for the names.
: "${context?}"      # How many lines to print on each side of a match.
: "${most_matches?}" # In one file.
: "${search_files?}" # The text of search-files.sh.
: "${literals?}"     # Texts that mark a path which may be denied, each after a slash, or empty.
: "${search_links?}" # The text of search-links.sh.

# Exit codes
readonly EXIT_BAD_PATTERN=65 # stderr has grep's reason.

. ./enter-folder.sh

# Patterns are UTF-8. In that locale, LANGUAGE would choose the language of grep's complaints.
unset LANGUAGE
# As arguments of -exec, a `{}` in any of these would mean something to find.
export SEARCH_PATTERN="$pattern" SEARCH_FLAGS="-E${ignore_case:+i}"
export SEARCH_CONTEXT="$context" SEARCH_MOST="$most_matches"

if [ "$pattern" ]; then
  # BusyBox's grep looks at the pattern only once it has a line.
  echo | LC_ALL=C.UTF-8 grep -E -e "$pattern" >/dev/null
  case $? in
    0 | 1) ;;
    2) exit "$EXIT_BAD_PATTERN" ;;
    *) fail 'grep is missing, or was killed' ;;
  esac
fi

if [ ! -d "$path" ]; then
  require_regular "$path"
  [ -z "$literals" ] || printf '\n\0'
  if [ "$pattern" ]; then
    true <"$path" || exit
    exec sh -c "$search_files" sh "$path"
  fi
  printf '%s\0' "$path"
  exit
fi
enter_folder "$path"

. ./name-tests.sh

# find_outside_kernel FIND_ARGUMENT...
find_outside_kernel() {
  [ "$PWD" != / ] || set -- \( -path ./proc -o -path ./sys -o -path ./dev \) -prune -o "$@"
  find . "$@" 2>/dev/null
}

if [ "$literals" ]; then
  [ "$pattern" ] && kind='! -type d' || kind=''
  # shellcheck disable=SC2086 # It is find's words.
  find_outside_kernel ! -path . $kind \( "$@" \) -print0 | tr '\n\000' '\001\n' |
    grep -aiF -e "$(printf '%s\n' "${literals#/}" | tr / '\n')"
  [ $? -lt 2 ] || fail 'grep is missing, or was killed'
  echo
  [ -z "$pattern" ] || find_outside_kernel -type l \( "$@" \) -exec sh -c "$search_links" sh {} + ||
    [ $? -lt 2 ] || exit
  printf '\0'
fi

has_gnu_grep() {
  case $(grep --version 2>/dev/null) in 'grep (GNU grep)'*) ;; *) return 1 ;; esac
}

# Each test of a name costs find about a twentieth more time.
[ -z "$pattern" ] || [ "$names" != '*' ] || set -- ! -type d
if [ -z "$pattern" ]; then
  set -- ! -path . \( "$@" \) -print0
elif has_gnu_grep; then
  # The kernel's streams say that they are empty.
  set -- \( "$@" \) -type f -size +0 -size -33 -exec sh -c "$search_files" sh tiny {} + \
    -o \( "$@" \) ! -type d -exec sh -c "$search_files" sh {} +
else
  set -- \( "$@" \) ! -type d -exec sh -c "$search_files" sh {} +
fi
# shellcheck disable=SC2016 # It is a script of its own.
report_links='for link; do [ ! -d "$link" ] || echo link >&2; done'
# BusyBox's find never runs an `-exec … +` that is in parentheses. The last test fails, to go on.
set -- -type l -exec sh -c "$report_links" sh {} + ! -type l -o "$@"
if [ "$PWD" = / ]; then
  set -- \( -path ./proc -o -path ./sys -o -path ./dev \) -prune -exec sh -c 'echo special >&2' \; -o "$@"
fi

# find exits with 1 both for a folder that it may not enter and for a test that it lacks.
find . -prune -o \( "$@" \) || exit
find . "$@"
[ $? -lt 2 ]
