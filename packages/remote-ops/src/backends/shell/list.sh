# Lists a folder.
#
# Outputs: `./NAME/` for each entry, a NUL, and then their rows from describe.sh if they are few.

# Inputs
: "${path?}"  # The absolute path.
: "${eager?}" # The most entries to describe.

. ./enter-folder.sh
. ./describe.sh

# A pattern that matches nothing stands for itself.
matches_any() {
  [ $# -gt 1 ] || exists "$1"
}

enter_folder "$path"
if [ "${YASH_VERSION-}" ]; then
  # Its patterns pass over a name that is not UTF-8.
  find . ! -name . -prune -exec printf '%s/' {} + || exit
  printf '\0'
  describe_found . ! -name . -prune
  exit 0
fi

set +f
set -- ./*
matches_any "$@" || set --
for pattern in './.[!.]*' './..?*'; do
  # shellcheck disable=SC2086 # It is to be expanded.
  ! matches_any $pattern || set -- "$@" $pattern
done
set -f
printf '%s/' "$@"
printf '\0'
# An entry may have gone meanwhile.
[ $# = 0 ] || [ $# -gt "$eager" ] || describe "$@" || true
