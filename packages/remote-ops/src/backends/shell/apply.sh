# Applies a plan: all of it or none, whatever happens to the link. `apply_plan` starts it. It uses
# the functions of revert.sh and the plan, which come as text, because the journal needs them too.
#
# Outputs: reports `saved` if the journal is whole, then each `record` in the store, and then those of
# the plan's `follow_up`. After a failure it reports the `path` at fault.

# Inputs
: "${reverter?}" # The text of revert.sh.

# Exit codes
readonly EXIT_CONFLICT=70  # A path is not as it was when the plan was made.
readonly EXIT_STUCK=73     # It failed, and could not be taken back.
readonly EXIT_UNSAVED=79   # The journal could not be saved.
readonly EXIT_DAMAGED=80   # The journal that is being undone lacks an entry.
readonly EXIT_SAME_FILE=81 # The two ends of a move are one file.

. ./variables.sh
. ./journal-folder.sh
. ./fingerprint.sh
. ./inherit.sh
. ./receive.sh
. ./watch.sh
. ./drop-records.sh
. ./hard-links.sh
. ./held.sh

after_revert=: prepared=''

# The plan sets these.
plan_steps=    # The text that defines its steps.
change_id=     # Empty for a change that is not to be saved.
summary=       # The journal's files of these names.
plan=          #
must_be_saved= # Set if the change must be taken back otherwise.
validation=    # `staged`, `applied` or empty.

conflict() {
  report path "$1"
  return "$EXIT_CONFLICT"
}

# expect PATH FINGERPRINT
expect() {
  exists "$1" && take_fingerprint "$1" && [ "$fingerprint" = "$2" ] || conflict "$1"
}

# all_match TRAITS SUMS PATH...
# Checks many files with two processes. Where it fails, `expect` knows whether that means anything.
all_match() {
  all_traits=$1 all_sums=$2
  shift 2
  for entry; do is_regular "$entry" || return; done
  [ "$(stat -c '%A %u %g' "$@")" = "$all_traits" ] && [ "$(sha256sum "$@")" = "$all_sums" ]
} 2>/dev/null

# A link that has taken the place of a folder would lead the change somewhere else.
require_real() {
  cd -P "$1/" 2>/dev/null && [ "${PWD%/}" = "$1" ] || conflict "${1:-/}"
}

# Refuses what the step was not planned for.
check_names() {
  [ "$kind" = attributes ] || require_real "$folder" || return
  for name; do
    entry=$folder/${name#./}
    case $kind in
      add) ! exists "$entry" ;;
      remove) exists "$entry" ;;
      overwrite) is_regular "$entry" ;;
      move) exists "$from" && if has_stage; then is_regular "$entry"; else ! exists "$entry"; fi ;;
      attributes) entry=$name && exists "$entry" && { [ -z "$mode" ] || [ ! -L "$entry" ]; } ;;
    esac || conflict "$entry" || return
    case $kind in overwrite)
      [ -w "$entry" ] || { echo 'Permission denied' >&2 && blame "$name"; } || return
      ;;
    esac
  done
}

prepare_stage() {
  [ "$step" != 1 ] || check_names "$@" || return
  has_stage && [ -z "$deletes_outright" ] || return 0
  require_real "$stage_folder" || return
  open_first_stage && return
  open_stage "$@" || return
  if [ "$saved_in" ]; then mkdir "$stage/old-$step"; else mkdir "$stage/old-$step" "$stage/new-$step"; fi
}

fetch_source() {
  [ "$saved_in" ] || return 0
  [ ! -e "$store/$undoes/reverted" ] || conflict "$folder/${1#./}" || return
  for name; do
    exists "$store/$undoes/$saved_in/$name" || return "$EXIT_DAMAGED"
  done
  find_stage && carry "$store/$undoes/$saved_in" "$stage/new-$step"
}

set_staged_attributes() {
  cd "$incoming" && { [ -z "$owner" ] || chown -hR "$owner" "$@"; } && set_attributes '' "$mode" "$@"
}

# Makes what comes in just as it is to be.
prepare_step() {
  has_stage && find_stage || return 0
  incoming=$stage/new-$step outgoing=$stage/old-$step
  [ "$prepared" != "$step" ] || return 0
  prepared=$step
  [ "$kind" != overwrite ] || inherit "$@" || blame "$1" || return
  [ -z "$owner$mode" ] || with comes_in set_staged_attributes "$@" || blame "$1"
}

validate_first() {
  prepare_step "$@" && validate_staged "$1"
}

apply_move() {
  if has_stage; then
    [ ! "$from" -ef "$folder/$1" ] || return "$EXIT_SAME_FILE"
    ln "$folder/$1" "$outgoing/" 2>/dev/null || cp -p "$folder/$1" "$outgoing/" || return
  fi
  move "$from" "$folder/$1"
}

delete_outright() {
  cd "$folder/" && discard "$@" && return
  blame "$1"
  return "$EXIT_STUCK"
}

apply_step() {
  check_names "$@" && prepare_step "$@" || return
  [ "$kind" != overwrite ] || with is_rewritten note_hard_links "$@" || return
  if [ "$deletes_outright" ]; then
    delete_outright "$@"
    return
  fi
  # shellcheck disable=SC2034 # revert.sh reads it.
  reached=$step
  [ -z "$journal" ] || { echo "$step" >"$journal/pending"; } 2>/dev/null || unsaved=1
  case $kind in
    attributes) set_attributes "$owner" "$mode" "$@" && change_extended "$old_extended" "$extended" "$@" ;;
    move) apply_move "$1" ;;
    *) exchange "$@" ;;
  esac
}

open_journal() {
  [ "$change_id" ] || return 0
  # shellcheck disable=SC2016 # It is for the script that is written.
  if make_journal_folder "$change_id"; then
    journal=$store/$change_id
    echo 0 >"$journal/pending" &&
      printf '%s\n' "$reverter" "$plan_steps" 'revert_journal "$0"' >"$journal/revert.sh" &&
      printf '%s\n' "$plan" >"$journal/plan" &&
      printf '%s\n' "$summary" >"$journal/summary" && return
  fi 2>/dev/null
  unsaved=1
  [ -z "$must_be_saved" ] || return "$EXIT_UNSAVED"
}

# The types, modes and owners in a tree, which cp may fail to keep and not say so.
outline() {
  cd "$1" && describe_found . | cut -d ' ' -f 1,3,4 | sort
}

save_old_entries() {
  has_stage && [ "$kind" != add ] && find_stage || return 0
  carry "$stage/old-$step" "$journal/old-$step" || return
  [ ! -d "$stage/old-$step" ] || [ "$kind" = overwrite ] ||
    [ "$(outline "$stage/old-$step")" = "$(outline "$journal/old-$step")" ]
}

# `after` comes last, and ends in a line of its own, so a journal that has that line is whole.
close_journal() {
  [ "$journal" ] || return 0
  [ -z "$unsaved" ] && each_step save_old_entries 2>/dev/null &&
    { describe_watched && echo end; } >"$journal/after" 2>/dev/null && return
  unsaved=1
  [ -z "$must_be_saved" ] || return "$EXIT_UNSAVED"
}

prepare_plan() {
  ! find_state_folder || store=$state/changes
  each_step prepare_stage && receive_contents && each_lock take_lock && each_step fetch_source || return
  if [ "$validation" = staged ]; then
    step=1
    step_1 validate_first || return
  fi
  refuse_held && check_expected && enter_set && open_journal
}

commit() {
  if [ "$unsaved" ]; then
    change_id=
    [ -z "$journal" ] || remove_at_end "$journal"
  elif [ "$journal" ]; then
    remove_at_end "$journal/pending"
  fi
  set +f
  if [ "$undoes" ] && [ -d "$store/$undoes" ]; then
    { echo "${change_id%/*}" >"$store/$undoes/reverted"; } 2>/dev/null
    for entry in "$store/$undoes"/old-* "$store/$undoes"/part-* "$store/$undoes/pending"; do remove_at_end "$entry"; done
  fi
  set -f
  [ -z "$store" ] || drop_expired
  clear_up
  [ -z "$change_id" ] || report saved "$change_id"
  set +f
  [ -z "$store" ] || ! cd "$store" 2>/dev/null || for entry in *; do report record "$entry"; done
  set -f
  follow_up
  exit
}

# give_up STATUS FAILED_STEP
give_up() {
  if revert_steps "$2"; then
    $after_revert
    [ -z "$journal" ] || remove_at_end "$journal"
    clear_up
    exit "$1"
  fi
  [ -z "$journal" ] || report kept "$journal"
  clear_up
  exit "$EXIT_STUCK"
}

apply_plan() {
  trap '' HUP INT TERM PIPE
  eval "$reverter"
  eval "$plan_steps"
  prepare_plan || give_up $? ''
  each_step apply_step || give_up $? "$step"
  close_journal || give_up $? ''
  [ "$validation" != applied ] || validate_applied || give_up $? ''
  extend_set || give_up "$EXIT_UNSAVED" ''
  commit
}
