# Describes one path.
#
# Outputs: its row from describe-paths.sh, a NUL, and what it holds if it is a symlink.

# Inputs
: "${path?}"   # The absolute path.
: "${follow?}" # Whether to describe what a symlink leads to.

. ./prelude.sh
. ./describe-paths.sh

if [ "$follow" ]; then
  dereference=-L
  [ -e "$path" ] || explain "$path"
else
  exists "$path" || explain "$path"
fi
describe "$path" || exit
printf '\0'
[ "$follow" ] || [ ! -L "$path" ] || readlink "$path"
