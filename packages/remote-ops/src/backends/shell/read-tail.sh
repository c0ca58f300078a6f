# Reads the last lines of a file, at the same cost whatever its size.
#
# Outputs: the file's size, a NUL, 0 if all of the file follows, a NUL, and the bytes.

# Inputs
: "${line_count?}"      # The most lines to print.
: "${most_bytes?}"      # The most bytes to print.
: "${trusted_size?}"    # A size below this may be false, so such a file is read whole,
: "${largest_unsized?}" # up to this many bytes.

. ./open-file.sh

if [ "$size" -lt "$trusted_size" ]; then
  printf '%s\0' "$size" 0
  first_bytes "$largest_unsized"
  exit
fi
[ "$most_bytes" -le "$size" ] || most_bytes=$size
printf '%s\0' "$size" ''
from_offset $((size - most_bytes)) | first_bytes "$most_bytes" | tail -n "$line_count"
