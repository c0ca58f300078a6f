# Picks those of its arguments that are small files with a private key. find runs it for find-keys.sh.
#
# Inputs, in the environment: KEY_PATTERN and KEY_BLOCKS.
#
# Outputs: each name and a NUL.

. ../../shell/newline.sh

# The kernel's streams, which a read would wait on, say that they are empty.
hits=$(find -L "$@" -prune -type f -size +0 -size "-$KEY_BLOCKS" -exec grep -El -e "$KEY_PATTERN" {} +)
[ "$hits" ] || exit 0
# A name may hold a newline, so grep's list cannot be split.
for file; do
  case $newline$hits$newline in *"$newline$file$newline"*) printf '%s\0' "$file" ;; esac
done
