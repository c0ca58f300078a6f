# Copies a file from an offset on.

# from_byte OFFSET PATH
# Not every tail seeks, and BusyBox's breaks from 2 GiB on. uutils' dd may seek only in a file that it
# opens itself. A pipeline would hide that dd has failed.
from_byte() {
  if [ "$1" -lt 65536 ]; then
    tail -c "+$(($1 + 1))" <"$2"
  else
    [ "$({ { dd if="$2" bs=65536 skip=$(($1 / 65536)) && printf read >&4; } |
      tail -c "+$(($1 % 65536 + 1))" >&3 && printf ,copied; } 4>&1)" = read,copied ]
  fi 3>&1
}
