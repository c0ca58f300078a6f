# Finds the small files in a tree that hold a private key.
#
# Outputs: for each, `./`, its path from the top, and a NUL. Nothing, if the path is no folder.

# Inputs
: "${path?}"        # The absolute path.
: "${with_links?}"  # Whether a link to such a file counts.
: "${key_pattern?}" # An extended regex for the start of a key.
: "${key_blocks?}"  # Only a file of fewer blocks of 512 bytes is looked into.
: "${pick_keys?}"   # The text of pick-keys.sh.

. ./enter-folder.sh

[ -d "$path" ] || exit 0
enter_folder "$path"
# As arguments of -exec, a `{}` in any of these would mean something to find.
export PICK_KEYS="$pick_keys" KEY_PATTERN="$key_pattern" KEY_BLOCKS="$key_blocks"

# Below, a missing program or test would look like a tree with no keys.
echo a | grep -Eq a || fail 'grep is missing, or was killed'
find -L . -prune -size +0 -exec true {} + || exit

. ./name-tests.sh
# shellcheck disable=SC2016 # It is a script of its own.
set -- \( "$@" \) -exec sh -c 'eval "$PICK_KEYS"' sh {} +
if [ "$with_links" ]; then set -- ! -type d "$@"; else set -- -type f "$@"; fi
[ "$PWD" != / ] || set -- \( -path ./proc -o -path ./sys -o -path ./dev \) -prune -o "$@"
# find exits with 1 both for a folder that it may not enter and for a test that it lacks.
find . -prune -o \( "$@" \) || exit
find . "$@" 2>/dev/null
[ $? -lt 2 ]
