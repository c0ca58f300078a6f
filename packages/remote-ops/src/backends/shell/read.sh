# Reads a range of a file.
#
# Outputs: the file's size, a NUL, the offset of the range, a NUL, and the bytes.

# Inputs
: "${offset?}"     # The first byte, counted from 0.
: "${skip_lines?}" # How many lines to pass over instead, or 0.
: "${line_count?}" # The most lines to print, or empty.
: "${most_bytes?}" # The most bytes to print.

. ./open-file.sh

[ "$skip_lines" = 0 ] || offset=$(($(head -n "$skip_lines" <"$path" | wc -c)))
printf '%s\0' "$size" "$offset"
# Files under /proc say that they are empty.
[ "$size" = 0 ] || [ "$offset" -lt "$size" ] || exit 0

case $offset,$line_count in
  0,) first_bytes "$most_bytes" ;;
  0,*) first_bytes "$most_bytes" | head -n "$line_count" ;;
  *,) from_offset "$offset" | first_bytes "$most_bytes" ;;
  *) from_offset "$offset" | first_bytes "$most_bytes" | head -n "$line_count" ;;
esac
