# Lists a tree so that two lists differ in just the lines of the entries that differ. Times do not count.
#
# Outputs: lines of `FACTS ./PATH`, where the facts hold no slash. A newline in a name is `/./`.

. ../../backends/shell/describe.sh
. ../../shell/newline.sh

carriage_return=$(printf '\r')

# An entry whose name could be misread in a list is summed up alone, with all that it holds. The
# outer find must not see a pair of braces.
# shellcheck disable=SC2016 # It is a script of its own, for find.
sum_up='summer=$1 newline=$2; shift 2
for entry; do
  sum=$({ find "$entry"; find "$entry" -type f -exec cat "{""}" +; ls -ldn "$entry" | cut -c 1-10; readlink "$entry"; } | $summer)
  while case $entry in *"$newline"*) ;; *) false ;; esac; do entry=${entry%%"$newline"*}/./${entry#*"$newline"}; done
  printf "%s\n" "odd ${sum%% *} $entry"
done'

# A pipeline would hide that one of its tools is missing, and find no difference.
find_summer() {
  for summer in md5sum 'md5 -r' sha256sum sha1sum cksum; do
    ! command -v "${summer%% *}" >/dev/null || break
  done
  for tool in "${summer%% *}" find sed sort uniq; do
    command -v "$tool" >/dev/null || { echo "the host has no $tool" >&2 && return 1; }
  done
}

# print_manifest FOLDER NAME
print_manifest() (
  cd "$1/" 2>/dev/null && exists "./$2" || exit 0
  set -- "./$2" '(' -name "*[\\\\$newline$carriage_return]*" -o -type l -name '*[!A-Za-z0-9._@+=:-]*' -o -name '* -> *' ')' -prune
  find "$@" -exec sh -c "$sum_up" sh "$summer" "$newline" {} + 2>/dev/null
  describe_found "$@" -o | sed 's|^\(.\{10\}\)[^ ]* [0-9]* \([0-9]* [0-9]*\) [^/]*/\(.*\)//$|\1 \2 \3|'
  # shellcheck disable=SC2086 # It may have a flag.
  find "$@" -o -type f -exec $summer {} +
  find "$@" -o -type l -exec ls -ldn {} + | sed -n 's|^l[^/]* \./|./|p' | sed 'h; s| -> .*||; x; s|^.* -> ||; s|/|%|g; G; s|\n| |'
)
