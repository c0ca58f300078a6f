# Describes a file, or those files of a tree that may have changed of late.
#
# Outputs: the host's time in seconds, a NUL, and rows from describe.sh. A tree's paths start with `./`.

# Inputs
: "${path?}"    # The absolute path.
: "${minutes?}" # How far to look back.

. ../../backends/shell/prelude.sh
. ../../backends/shell/describe-paths.sh
. ../../backends/shell/describe.sh

printf '%s\0' "$(date +%s)"
if [ ! -d "$path" ]; then
  dereference=-L
  describe "$path"
  exit 0
fi

cd -P "$path" || exit
# A program can set a file's modification time back, but not the time of its last change.
for age in -cmin -mmin ''; do
  find . -prune ${age:+"$age" -1} >/dev/null 2>&1 && break
done
describe_found . -type f ${age:+"$age" "-$minutes"} 2>/dev/null
# A folder that was excluded need not be readable.
exit 0
