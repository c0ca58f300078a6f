# Describes some of a folder's entries. Stdin has each as a quoted word, `./NAME`.
#
# Outputs: the rows from describe-paths.sh of those that are still there.

# Inputs
: "${path?}"    # The folder's absolute path.
: "${with_ls?}" # Whether to ask ls, though there may be a stat.

. ./enter-folder.sh
. ./describe-paths.sh

enter_folder "$path"
eval "set -- $(cat)"
if [ "$with_ls" ]; then sh -c "$describe_with_ls" sh '' "$@"; else describe "$@"; fi
exit 0
