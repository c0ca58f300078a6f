# Describes entries with GNU's or BusyBox's stat, else BSD's, else ls.
#
# Outputs: `PERMISSIONS SIZE UID GID TIME/PATH//` and a newline, for each. No path holds two slashes
# in a row, so no name can fake a row. With `$dereference` set to -L, links are followed.

gnu_row='%A %s %u %g %Y/%n//'
bsd_row='%Sp %z %u %g %m/%N//'
dereference='' describer=''

# A device has two numbers where the size would be.
# shellcheck disable=SC2016 # It is a script of its own, so that find can run it too.
describe_with_ls='dereference=$1; shift; set -f
for name; do
  row=$(TZ=UTC0 ls $dereference -ldn --full-time "$name" 2>/dev/null || TZ=UTC0 ls $dereference -ldn "$name") || continue
  set -- $row
  facts="$3 $4" permissions=$1 size=$5
  case $size in *,) size=0; shift ;; *,*) size=0 ;; esac
  printf "%s/%s//\n" "$permissions $size $facts $6 $7 $8" "$name"
done'

# Finds out which of the three the host has.
choose_describer() {
  if stat -c %s / >/dev/null 2>&1; then
    describer=gnu
  elif [ "$(stat -f %Sp / 2>/dev/null | cut -c 1)" = d ]; then
    describer=bsd
  else
    describer='ls'
  fi
}

# describe PATH...
# Rows can come twice if a path is missing.
describe() {
  stat ${dereference:+"$dereference"} -c "$gnu_row" "$@" 2>/dev/null || describe_otherwise "$@"
}

describe_otherwise() {
  [ "$describer" ] || choose_describer
  case $describer in
    gnu) stat ${dereference:+"$dereference"} -c "$gnu_row" "$@" ;;
    bsd) stat ${dereference:+"$dereference"} -f "$bsd_row" "$@" ;;
    *) sh -c "$describe_with_ls" sh "$dereference" "$@" ;;
  esac
}
