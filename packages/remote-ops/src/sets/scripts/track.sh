# The `revert.sh` of a tracked command's part. `copy-N` holds each path as it was. Settling turns what
# differs now into ordinary steps, and drops the rest. The argument `save` makes the copies, `settle`
# settles, and none settles if need be and then takes the steps back. The caller adds `each_tracked`.
#
# Outputs: `settle` reports each `step` with its variables, each `name` with a `count` of the entries
# that it stands for, and the `kibibytes` that stay saved.

# Exit codes
readonly EXIT_UNSAVED=79 # The paths could not be copied, or compared.

. ../../backends/shell/variables.sh
. ../../backends/shell/revert-fully.sh
. ./manifest.sh

permissions='' octal='' ids='' links='' sees_all='' sees_acls='' sees_capabilities=''

# quote TEXT
quote() {
  quoted='' unquoted=$1
  while case $unquoted in *\'*) ;; *) false ;; esac do
    quoted=$quoted${unquoted%%\'*}\'\\\'\' unquoted=${unquoted#*\'}
  done
  quoted=\'$quoted$unquoted\'
}

# The types, modes and owners in a tree, which cp may fail to keep and not say so.
outline() (
  cd "$1/" && describe_found "./$2" | cut -d ' ' -f 1,3,4 | sort
)

print_inodes() {
  find "$1" -type f -exec ls -di {} + | sed 's/^ *//'
}

print_sight() {
  choose_reader
  echo "$sees_all,$sees_acls,$sees_capabilities"
}

# save_copy_of NUMBER PATH
save_copy_of() {
  mkdir "$journal/copy-$1" || return
  exists "$2" || return 0
  copy_tree "$2" "$journal/copy-$1/${2##*/}" && list_inside "$2" >"$journal/extended-$1" || return
  # Only the file itself has what neither cp nor any other tool can carry.
  print_sight >"$journal/sight" || return
  [ "$sees_all" ] || [ ! -d /proc/self/fd ] || cp_carries_extended ||
    print_inodes "$2" >>"$journal/inodes" || return
  [ "$(outline "${2%/*}" "${2##*/}")" = "$(outline "$journal/copy-$1" "${2##*/}")" ] && return
  echo "a copy of $2 would not keep its owners" >&2
  return 1
}

# With a slash after each, what a folder holds sorts right after it.
print_differing() {
  { print_manifest "$1" "$3" && print_manifest "$2" "$3"; } | sort | uniq -u | sed -n 's|^[^/]* \./\(.*\)|\1/|p' | sort -u
}

end_step() {
  [ "$names" ] || return 0
  steps=$((steps + 1))
  printf '%s\n' "step_$steps() { $variables; \"\$1\"$names; }"
  names='' name_count=0
}

# add_name VARIABLES NAME
add_name() {
  [ "$1" = "$variables" ] && [ "$name_count" -lt 100 ] || end_step
  variables=$1
  quote "$2"
  names="$names $quoted" name_count=$((name_count + 1))
}

# add_entry KIND
add_entry() {
  quote "${now%/*}"
  place=$quoted
  quote "${was%/*}"
  add_name "kind=$1 folder=$place stage_folder=$place copies=$quoted disk=other" "./${now##*/}"
}

add_attributes() {
  read_traits "$was" && to_octal "$permissions" && old="old_mode=$octal old_owner=$ids" &&
    read_traits "$now" && to_octal "$permissions" || return
  case $old in *"=$ids") old=${old%"$ids"} ;; esac
  add_name "kind=attributes folder= stage_folder=- mode=$octal owner=$ids $old extended= old_extended=" "$now"
}

# add_extended ROOT INNER_PATH
add_extended() {
  was=$copy_root$2 now=$1$2
  { is_folder "$was" && is_folder "$now"; } || { is_regular "$was" && is_regular "$now"; } || return 0
  quote "$old_extended"
  old=$quoted
  quote "$extended"
  add_name "kind=attributes folder= stage_folder=- mode= owner= old_mode= old_owner= extended=$quoted old_extended=$old" "$now"
}

# print_steps_for NUMBER PATH
# Extended attributes come first, so that a revert sets them after the content, mode and owner.
print_steps_for() {
  copy_root=$journal/copy-$1/${2##*/}
  # A tool that the command has installed would show old attributes as new ones.
  if [ ! -e "$journal/sight" ] || [ "$(cat "$journal/sight")" = "$(print_sight)" ]; then
    print_differences "$(cat "$journal/extended-$1" 2>/dev/null)" "$(list_inside "$2")" >"$journal/differing" &&
      each_difference "$2" add_extended <"$journal/differing" || return
  fi
  print_differing "$journal/copy-$1" "${2%/*}" "${2##*/}" >"$journal/differing" || return
  whole=/
  while IFS= read -r line; do
    case $line in "$whole"*) continue ;; esac
    relative=${line%/} is_odd=
    case ${relative##*/} in *\\* | *"$carriage_return"* | *' -> '*) is_odd=1 ;; esac
    while case $relative in */./*) ;; *) false ;; esac do
      relative=${relative%%/./*}$newline${relative#*/./} is_odd=1
    done
    was=$journal/copy-$1/$relative now=${2%/*}/$relative
    # Nothing can be put back inside a folder that has been closed.
    if is_folder "$was" && is_folder "$now" && [ -z "$is_odd" ] && [ -r "$now" ] && [ -w "$now" ] && [ -x "$now" ]; then
      add_attributes || return
      continue
    fi
    whole=$line
    if ! exists "$was"; then
      ! exists "$now" || add_entry add
    elif exists "$now"; then
      add_entry replace
    else
      add_entry remove
    fi
  done <"$journal/differing"
}

is_listed_inode() {
  [ -s "$journal/inodes" ] && grep -qxF "$(print_inodes "$1")" "$journal/inodes"
}

# A file with other links gets its content back in place, so that they do too. So does one that may have an unseen ACL.
keep_old() {
  case $kind in add | attributes) return 0 ;; esac
  mkdir -p "$journal/old-$step" && cd "${copies:?}" || return
  for name; do
    is_regular "$name" && is_regular "$folder/$name" && read_traits "$folder/$name" || continue
    [ "$links" != 1 ] || is_listed_inode "$folder/${name#./}" || continue
    read_traits "$name" && to_octal "$permissions" && mark_in_place "$journal/old-$step" "$name" "$octal" "$ids" || return
  done
  [ -w . ] || chmod u+w .
  with exists move_to_old "$@"
}

move_to_old() {
  move_all "$copies" "$journal/old-$step" "$@"
}

drop_copy() {
  discard "$journal/copy-$1" "$journal/extended-$1"
}

# It can be repeated, wherever it broke off.
settle() {
  if [ ! -s "$journal/steps.sh" ]; then
    steps=0 names='' name_count=0 variables=''
    { find_summer && each_tracked print_steps_for && end_step && echo "steps=$steps"; } >"$journal/steps.new" &&
      mv "$journal/steps.new" "$journal/steps.sh" || return
  fi
  # shellcheck disable=SC1091 # It has just been written.
  . "$journal/steps.sh"
  [ ! -s "$journal/after" ] || return 0
  each_step keep_old && echo end >"$journal/after" && cd "$journal" && each_tracked drop_copy && rm -f differing inodes sight
}

report_step() {
  report step "$kind"
  report folder "$folder"
  report attributes "$old_mode,$old_owner,$mode,$owner"
  report extended "$old_extended"
  report extended "$extended"
  for name; do
    report name "$name"
    case $kind in add) tree=$folder/$name ;; *) tree=$journal/old-$step/$name ;; esac
    if is_folder "$tree"; then report count "$(cd "$tree" && find .//. | grep -c '^\.//')"; else report count 1; fi
  done
  old_mode='' old_owner='' mode='' owner='' old_extended='' extended=''
} 2>/dev/null

# run_part SCRIPT [save|settle]
run_part() {
  trap '' HUP INT TERM PIPE
  journal=${1%/*}
  case $journal in /*) ;; *) journal=$PWD/$journal ;; esac
  case ${2-} in
    save) find_summer && each_tracked save_copy_of || exit "$EXIT_UNSAVED" ;;
    settle)
      settle || exit "$EXIT_UNSAVED"
      each_step report_step
      report kibibytes "$(du -sk "$journal")"
      ;;
    *)
      settle || exit "$EXIT_STUCK"
      revert_journal "$journal/revert.sh"
      ;;
  esac
}
