# On a host that cannot see ACLs, only a file's own inode is sure to keep them. So it is written in
# place, out of sight, while a whole copy stands in for it. Only the owner may open that copy, since an
# ACL can shut out anyone else.
#
# Outputs: none. mend.sh deals with a copy that a kill has left standing.

. ./variables.sh
. ./copier.sh
. ./traits.sh

# is_kept_for_acl PATH
is_kept_for_acl() {
  [ "$copier" ] || choose_copier
  [ "$copier" = blind ] && stage_is_beside && read_traits "$1" && [ "$links" = 1 ]
}

# hide NAME MODE
# Points `$target` at the file's name out of sight, where that works.
hide() {
  is_kept_for_acl "$target" && ln -f "$target" "$stage/original" && ln -f "$incoming/$1" "$stage/stand-in" &&
    set_attributes "$ids" "$(printf %o $((0$2 & 0700 | 0400)))" "$stage/stand-in" &&
    mv -f "$stage/stand-in" "$target" && target=$stage/original
} 2>/dev/null

# reveal NAME
# Also after a script that was killed, whose copy is a link to what the revert sets aside.
reveal() {
  [ -e "$stage/original" ] && { [ "$folder/$1" -ef "$incoming/$1" ] || [ "$folder/$1" -ef "$outgoing/$1" ]; } || return 0
  mv -f "$stage/original" "$folder/$1"
}
