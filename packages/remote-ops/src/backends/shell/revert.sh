# Takes back the steps of a plan that have begun, last first. With the plan after it, this is the
# `revert.sh` in each journal, and the first half of what applies the plan.
#
# Outputs: reports each folder that is `kept`, because it holds what could not be put back.

# Exit codes
readonly EXIT_STUCK=73 # Something could not be put back.

. ./variables.sh
. ./stage.sh
. ./exchange.sh
. ./move.sh
. ./take-locks.sh

# each_step ACTION
each_step() {
  step=0
  while [ "$step" -lt "$steps" ]; do
    step=$((step + 1))
    "step_$step" "$1" || return
  done
}

has_stage() {
  [ "$stage_folder" != - ]
}

# change_extended FROM TO PATH...
# A plan that has any comes with revert-fully.sh.
change_extended() {
  [ -z "$1$2" ] || set_extended "$@"
}

was_added() {
  ! exists "$outgoing/$1" && exists "$folder/$1"
}

# A file that was linked out, and then not replaced after all, is in three places.
was_replaced() {
  exists "$incoming/$1" || return
  is_rewritten "$1" || ! exists "$outgoing/$1" || ! exists "$folder/$1"
}

# A copy needs room, which a rename does not, if the disk turns out to be the same. No part of a copy
# may stay, since another try would take it for the whole.
fetch_old() {
  carry "$journal/old-$step" "$incoming" && return
  [ -d "$journal/old-$step" ] && discard "$incoming" "$incoming.in-place" || return
  carry "$journal/old-$step" "$incoming" by_rename && return
  [ ! -d "$journal/old-$step" ] || discard "$incoming" "$incoming.in-place"
  return 1
}

open_for_revert() {
  open_stage "$@" || return
  incoming=$stage/old-$step outgoing=$stage/new-$step
  [ -d "$outgoing" ] || mkdir "$outgoing" || return
  [ -d "$incoming" ] || [ "$kind" = add ] || fetch_old
}

# Nothing else would tell another try that this is done.
move_back() {
  [ "$journal" ] && [ -e "$journal/moved-back-$step" ] && return
  ! exists "$from" && move "$folder/$1" "$from" || return
  [ -z "$journal" ] || { true >"$journal/moved-back-$step"; } 2>/dev/null || :
}

revert_step() {
  case $kind in
    attributes)
      # Where setting them has just failed, so does setting them back.
      [ -z "$old_owner" ] || chown -h "$old_owner" "$@" || [ "$step" = "$failed_step" ] || return
      { set_attributes '' "$old_mode" "$@" && change_extended "$extended" "$old_extended" "$@"; } ||
        [ "$step" = "$failed_step" ]
      ;;
    move)
      exists "$from" && [ "$step" = "$failed_step" ] && return
      move_back "$1" || return
      ! has_stage || { open_for_revert "$1" && with was_replaced exchange "$1"; }
      ;;
    add) open_for_revert "$@" && with was_added exchange "$@" ;;
    *) open_for_revert "$@" && with was_replaced exchange "$@" ;;
  esac
}

# What an undo took from the journal that it undoes goes back there.
return_source() {
  origin=$store/$undoes/$saved_in
  [ "$saved_in" ] && [ -d "$store/$undoes" ] && [ ! -d "$origin" ] && find_stage && [ -d "$stage/new-$step" ] || return 0
  mkdir -p "${origin%/*}" && carry "$stage/new-$step" "$origin"
}

# A stage that holds the only copy of something must outlive the script.
keep_stage() {
  has_stage && find_stage || return 0
  mv "$stage" "$stage-kept" && report kept "$stage-kept"
  return 0
}

# The stage of a revert that got stuck shows how far each step had come.
resume_stage() {
  has_stage && ! find_stage || return 0
  stage=$stage_folder/.mcp-ssh-$id
  ! is_ours "$stage-kept" || exists "$stage" || mv "$stage-kept" "$stage"
}

revert_steps() {
  stuck=$torn failed_step=$1
  while [ "$reached" -gt 0 ]; do
    step=$reached
    "step_$step" revert_step || stuck=1
    reached=$((reached - 1))
  done
  [ -z "$stuck" ] && each_step return_source && return
  each_step keep_stage
  return "$EXIT_STUCK"
}

# Someone may have worked on what is taken out, so the journal keeps it.
keep_displaced() {
  has_stage && find_stage || return 0
  remove_at_end "$stage"
  [ "$disk" = memory ] || [ ! -d "$stage/new-$step" ] || mv "$stage/new-$step" "$journal/" 2>/dev/null || :
}

# revert_journal SCRIPT
revert_journal() {
  trap '' HUP INT TERM PIPE
  case $1 in */*) cd "${1%/*}" || exit ;; esac
  journal=$PWD store=${PWD%/*}
  case ${PWD##*/} in part-*) store=${store%/*} ;; esac
  each_lock take_lock && revert_once
  status=$?
  clear_up
  exit "$status"
}

revert_once() {
  [ -e "$journal/reverted" ] || [ ! -d "$journal" ] && return
  reached=$steps broke_off=
  if [ -s "$journal/after" ]; then
    each_step resume_stage || return "$EXIT_STUCK"
  else
    read -r reached <"$journal/pending" || reached=0
    broke_off=$reached
  fi
  revert_steps "$broke_off" || return
  each_step keep_displaced
  [ -z "$undoes" ] || rm -f "$store/$undoes/reverted"
  true >"$journal/reverted" && rm -f "$journal/pending"
}
