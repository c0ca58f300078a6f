# The one way that an entry changes: what `$incoming` holds under a name takes the place of what
# `$folder` holds, and that goes to `$outgoing`. Either may be missing. With the two folders the other
# way round, it takes itself back. A name that is a file before and after is never absent or torn.
#
# Outputs: reports the `path` at which it failed.

. ./variables.sh
. ./prelude.sh
. ./report.sh
. ./rewrite.sh

# revert-fully.sh has others.
before_rewriting=: rewriter=rewrite

blame() {
  report path "$folder/${1#./}"
  return 1
}

# with TEST ACTION NAME...
# Calls the action once, with those names that pass the test, so that a batch costs one process.
with() {
  with_test=$1 with_action=$2
  shift 2
  for with_name; do
    shift
    if "$with_test" "$with_name"; then set -- "$@" "$with_name"; fi
  done
  [ $# = 0 ] || "$with_action" "$@"
}

is_regular() {
  [ -f "$1" ] && [ ! -L "$1" ]
}

is_rewritten() {
  [ -e "$incoming.in-place/$1" ]
}

comes_in() {
  exists "$incoming/$1" && ! is_rewritten "$1"
}

# A rename can put anything but a folder in the place of a file or a link.
is_renamed_over() {
  comes_in "$1" && ! is_folder "$incoming/$1" && { [ -L "$folder/$1" ] || [ -f "$folder/$1" ]; }
}

is_linked_out() {
  is_renamed_over "$1" && [ ! -L "$folder/$1" ]
}

is_copied_out() {
  is_renamed_over "$1" && [ -L "$folder/$1" ]
}

is_moved_out() {
  exists "$folder/$1" && ! is_rewritten "$1" && ! is_renamed_over "$1"
}

has_lost_its_file() {
  is_rewritten "$1" && ! is_regular "$folder/$1"
}

# Content that was meant to go in place becomes a file of its own.
unmark() {
  for name; do
    IFS=, read -r new_mode new_owner <"$incoming.in-place/$name"
    set_attributes "$new_owner" "$new_mode" "$incoming/$name" && rm "$incoming.in-place/$name" || blame "$name" || return
  done
}

# A file that cannot be linked may be a bind mount, which no rename can replace.
link_out() {
  cd "$folder/" || return
  ln "$@" "$outgoing/" 2>/dev/null && return
  for name; do
    exists "$outgoing/$name" || ln "$name" "$outgoing/" 2>/dev/null && continue
    if is_regular "$incoming/$name"; then
      read_traits "$incoming/$name" && to_octal "$permissions" &&
        mark_in_place "$incoming" "$name" "$octal" "$ids"
    else
      mv "$name" "$outgoing/"
    fi || blame "$name" || return
  done
}

copy_out() {
  cd "$folder/" && cp -RPp "$@" "$outgoing/"
}

# The stage hides one file at a time, so any that a killed script has left there comes back first.
rewrite_all() {
  for name; do reveal "$name" || blame "$name" || return; done
  for name; do "$rewriter" "$name" || blame "$name" || return; done
}

# move_all FROM TO NAME...
# Only a folder that can be written can get a new parent.
move_all() {
  cd "$1/" || return
  destination=$2
  shift 2
  mv -f "$@" "$destination/" 2>/dev/null && return
  for name; do
    exists "$name" || continue
    if is_folder "$name" && [ -O "$name" ] && [ ! -w "$name" ]; then
      chmod u+w "$name" && mv -f "$name" "$destination/" && chmod u-w "$destination/$name" && continue
      chmod u-w "$name"
    elif [ -L "$destination/$name" ]; then
      # BusyBox's mv stumbles on a link that loops. It has been copied out already.
      rm "$destination/$name" && mv "$name" "$destination/" && continue
    else
      mv -f "$name" "$destination/" && continue
    fi
    blame "$name" || return
  done
}

move_out() {
  move_all "$folder" "$outgoing" "$@"
}

move_in() {
  move_all "$incoming" "$folder" "$@"
}

exchange() {
  with has_lost_its_file unmark "$@" &&
    with is_rewritten "$before_rewriting" "$@" &&
    with is_linked_out link_out "$@" &&
    with is_copied_out copy_out "$@" &&
    with is_rewritten rewrite_all "$@" &&
    with is_moved_out move_out "$@" &&
    with comes_in move_in "$@"
}
