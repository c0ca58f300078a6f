# Searches the files that are its arguments. find runs it for search.sh, with thousands at a time,
# so a small file with no match must cost no fork of its own. A first argument `tiny` says that all
# are regular files of a few KiB, and that grep is GNU's.
#
# Inputs, in the environment: SEARCH_PATTERN, SEARCH_FLAGS for grep, SEARCH_CONTEXT and SEARCH_MOST.
#
# Outputs: records of a kind, a NUL, a file and a NUL. `begin` and `end` enclose the rest. After
# `lines` come grep's numbered lines, and then `=whole` or `=REASON`. Any other kind is the reason
# why the file was not searched. On stderr, ls says why a link leads nowhere.

. ../../shell/newline.sh
. ./search-file.sh

exec 3>&1 5>&2 2>/dev/null
export LC_ALL=C
set -f
IFS=$newline

# Prints the files that can go into a list with one on each line, and deals with the others.
sort_out() {
  for file; do
    if [ ! -f "$file" ]; then
      pass_over_special "$file"
    elif [ ! -r "$file" ] && ! true <"$file"; then
      report unreadable "$file"
    else
      choose_unpacker "$file"
      case $unpacker:$PWD${file#.} in
        # Reading one of these waits for ever, and takes what it gets from the system's logger.
        */proc/kmsg | */tracing/*trace_pipe*) report special "$file" ;;
        *"$newline"* | [!:]*) search_file "$file" ;;
        *) printf '%s\n' "$file" ;;
      esac
    fi
  done
}

# search.sh reports a link to a folder. yash turns a name that is not UTF-8 into an empty one.
pass_over_special() {
  if [ -z "$1" ]; then
    report failed ''
  elif [ ! -e "$1" ]; then
    ls -dL "$1" >/dev/null 2>&5 || :
  elif [ ! -d "$1" ]; then
    report special "$1"
  fi
}

# each_but LIST PART FUNCTION
# Calls the function with each file of the list that is not in the part, which is in the same order.
each_but() {
  list=$1 action=$3
  # shellcheck disable=SC2086 # It is split into lines.
  set -- $2
  for file in $list; do
    if [ "$file" = "${1-}" ]; then shift; else "$action" "$file"; fi
  done
}

print_name() {
  printf '%s\n' "$1"
}

# For a small file with a NUL and no match. To judge each would take minutes over a tree of images.
pass_over_binary() {
  case $PWD${1#.} in
    *.log | *.log.* | *.out | *.err | */log/* | */logs/*) search_file "$1" ;;
    *) [ ! -s "$1" ] || report binary "$1" ;;
  esac
}

# BusyBox's grep takes -I and ignores it.
print_files_without_nuls() {
  if ! printf 'a\0\n' | grep -Iq a; then
    grep -Il -e '' "$@"
  elif [ "$(head -c 4096 "$@" | shape)" = x ]; then
    printf '%s\n' "$@"
  else
    for file; do [ "$(shape_of "$file" head -c 4096)" != x ] || print_name "$file"; done
  fi
}

# shellcheck disable=SC2086 # The lists are split into lines.
search_list() {
  small=$(find -L $1 -prune -size -2048)
  each_but "$1" "$small" search_file
  [ "$small" ] || return 0
  all_small=1

  hits=$(match_pattern -l $small)
  # If grep failed, each file is searched by itself, which finds the one to blame.
  [ $? -lt 2 ] || hits=$small
  for file in $hits; do search_file "$file" likely; done

  misses=$(each_but "$small" "$hits" print_name) || exit
  [ "$misses" ] || return 0
  each_but "$misses" "$(print_files_without_nuls $misses)" pass_over_binary
}

# Whether a list with one of these on each line can be read back.
can_be_listed() (
  IFS=/
  case "$*" in *"$newline"*) return 1 ;; esac
)

# packed_hold_nuls NAMES
# All but .bz2 and .zst always do. One test of a whole batch costs less than find's of each name.
packed_hold_nuls() {
  case $1 in *.[bBzZ][zZsS][2tT]*) return 1 ;; esac
}

report begin ''
if [ "$1" = tiny ] && shift && packed_hold_nuls "$*"; then
  # Only a file that holds a match or a NUL needs any further work.
  # Through match_pattern, the shell would copy these thousands of names once more.
  suspects=$(printf '\0\n' | LC_ALL=C.UTF-8 grep "$SEARCH_FLAGS" -e "$SEARCH_PATTERN" -al -f - "$@")
  # shellcheck disable=SC2086 # It is split into lines.
  case $? in
    0) ! can_be_listed "$@" || set -- $suspects ;;
    1) set -- ;;
  esac
fi
case ${1-} in
  /*) search_file "$1" likely ;;
  *)
    files=$(sort_out "$@") || exit
    [ -z "$files" ] || search_list "$files"
    ;;
esac
report end ''
