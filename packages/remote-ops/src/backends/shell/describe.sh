# Describes paths, or whatever find finds.
#
# Outputs: the rows of describe-paths.sh.

. ./describe-paths.sh

# describe_found FIND_ARGUMENT...
describe_found() {
  [ "$describer" ] || choose_describer
  case $describer in
    gnu) find "$@" -exec stat -c "$gnu_row" {} + ;;
    bsd) find "$@" -exec stat -f "$bsd_row" {} + ;;
    *) find "$@" -exec sh -c "$describe_with_ls" sh '' {} + ;;
  esac
}
