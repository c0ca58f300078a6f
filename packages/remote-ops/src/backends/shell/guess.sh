# Tells whether a plan that was made before its survey fits what that survey finds. It follows survey.sh
# and one probe. The caller defines `pick_plan`.
#
# Outputs: reports the number of the plan that is `picked`. Descriptor 4 gets that number too, and then
# the file's fingerprint.

# Inputs
: "${guessed_path?}"
: "${surroundings?}" # The SHA-256 of what survey_surroundings must print, less its markers.
: "${records?}"      # How many names the store must have, and the last.
: "${least_free?}"   # In KiB.

# The survey has set these.
path=${path-} base=${base-} size=${size-} digest=${digest-} fingerprint=${fingerprint-} tenths=${tenths-}

finds_nothing() {
  ! exists "$path"
}

finds_readable_file() {
  [ "$digest" ] && [ -w "$path" ] && [ -z "${beside_hidden-}" ]
}

# finds_this_file FINGERPRINT
finds_this_file() {
  finds_readable_file && [ "$fingerprint$digest" = "$1" ]
}

# finds_another_file SHA256 MOST_BYTES
finds_another_file() {
  finds_readable_file && [ "$digest" != "$1" ] && [ "$size" -le "$2" ]
}

has_room() {
  previous=
  for word in $(df -Pk .); do
    case $word in [0-9]*%) break ;; esac
    previous=$word
  done
  [ "$previous" -ge "$least_free" ]
}

has_same_records() {
  set +f
  set -- *
  set -f
  for last_record; do :; done
  [ "$# $last_record" = "$records" ]
}

has_same_surroundings() {
  seen=$({
    # shellcheck disable=SC2034 # report_output reads it.
    marker=
    survey_surroundings
  } | sha256sum)
  [ "${seen%% *}" = "$surroundings" ]
}

# A caller that has had to wait for a lock may have given up.
choose_plan() {
  [ "$path" = "$guessed_path" ] && [ "$base" = "${path%/*}" ] && [ "$tenths" = 0 ] && pick_plan || return
  # shellcheck disable=SC2154 # pick_plan sets it.
  choice="$picked $fingerprint$digest"
  has_same_surroundings && locate_store && has_same_records && has_room &&
    report picked "$picked" && echo "$choice" >&4 && return
  path=$guessed_path
  return 1
} 2>/dev/null
