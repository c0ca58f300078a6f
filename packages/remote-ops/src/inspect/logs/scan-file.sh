# Reads no more of a log's file than the answer needs. It runs after scan.sh, whose header has the outputs.

. ../../backends/shell/file-kind.sh

# What scan.sh has set.
first=${first-} summary=${summary-} since=${since-} before=${before-} count=${count-} pattern=${pattern-}
awk_times=${awk_times-} awk_place=${awk_place-} awk_strays=${awk_strays-} longest_entry=${longest_entry-}

block=65536
# A file of up to this many blocks is not searched by halves.
few_blocks=16
# The search for entries that are out of order goes on until then, once it has left the nearest blocks.
search_until=$(($(date +%s) + 8)) near_blocks=16
# It could not get through more blocks than these, so it does not try.
most_blocks=32768

# read_blocks FROM [TO]
read_blocks() {
  dd if="$file" bs="$block" skip="$1" ${2:+count=$(($2 - $1))}
}

read_packed() {
  unpack <"$file"
}

# place_of COMMAND...
place_of() {
  { "$@" | split_lines | awk "$awk_times$awk_place"; } 2>/dev/null 4>&2
}

# One hole near its start does not make a log binary.
is_text() {
  judge "$file"
  [ "$kind" != binary ] || [ "$(shape_of "$file" dd bs=4096 count=1)" = x0x ]
}

has_times() {
  if [ "$unpacker" ]; then
    [ "$(place_of read_packed)" ] || [ -z "$(read_packed 2>/dev/null | head -n 1)" ]
  else
    [ "$(place_of read_blocks $((blocks > 2 ? blocks - 2 : 0)))" ] || [ "$(place_of read_blocks 0 "$few_blocks")" ]
  fi
}

# Sets `$from` and `$to` to the blocks that hold the wanted times if all are in order. An empty `$to` is the file's end.
find_range() {
  from=0 to=''
  [ "$blocks" -gt "$few_blocks" ] || return 0
  high=$blocks
  while [ "$since" ] && [ $((high - from)) -gt 4 ]; do
    middle=$(((from + high) / 2))
    case $(place_of read_blocks "$middle" $((middle + 1))) in
      early | '') from=$middle ;;
      *) high=$middle ;;
    esac
  done
  low=$from high=$blocks
  while [ "$before" ] && [ $((high - low)) -gt 4 ]; do
    middle=$(((low + high) / 2))
    if [ "$(place_of read_blocks "$middle" $((middle + 1)))" = late ]; then high=$middle; else low=$middle; fi
  done
  # An entry may reach over a block's edge.
  from=$((from > 2 ? from - 2 : 0))
  [ $((high + 2)) -ge "$blocks" ] || to=$((high + 2))
}

# is_clear FROM [TO]
# Succeeds only if those blocks were read whole, and no entry that starts in them can be wanted.
is_clear() {
  [ "$(
    {
      { read_blocks "$@" || echo failed >&4; } | split_lines | if [ "$pattern" ]; then
        { match_pattern -B "$longest_entry" || [ $? = 1 ] || echo failed >&4; } | awk "$awk_times$awk_strays"
      else
        awk "$awk_times$awk_strays"
      fi
    } 4>&1 2>/dev/null
  )" = clear ]
}

# Searches outward from the range for entries that are out of order, and widens it to hold them. Sets
# `$unsearched` if it gave up.
widen_range() {
  low=$from high=${to:-$blocks} step=$near_blocks
  while [ "$low" -gt 0 ] || [ "$high" -lt "$blocks" ]; do
    if [ "$step" != "$near_blocks" ]; then
      [ $((low + blocks - high)) -le "$most_blocks" ] && [ "$(date +%s)" -lt "$search_until" ] || unsearched=1
      [ -z "$unsearched" ] || return 0
    fi
    if [ "$low" -gt 0 ]; then
      edge=$low low=$((low > step ? low - step : 0))
      is_clear "$low" $((edge + 2)) || from=$low
    fi
    if [ "$high" -lt "$blocks" ]; then
      edge=$high high=$((high + step))
      is_clear $((edge - 2)) $((high + 2)) || to=$((high + 2))
    fi
    [ "$step" -ge 128 ] || step=$((step * 2))
  done
}

# Reads ever more of the range's end, until that holds enough.
scan_backward() {
  end=$((${to:-$blocks} < blocks ? ${to:-$blocks} : blocks)) window=4
  [ -z "$summary" ] || window=64
  LOG_MIDWAY=1 LOG_PARTIAL=1
  while [ $((window * 2)) -lt $((end - from)) ]; do
    if scan read_blocks $((end - window)) "$to"; then
      echo +
      return
    fi
    window=$((window * 4))
  done
  return 1
}

# scan_file NUMBER PATH NEWEST IS_WORTH_COUNTING
scan_file() {
  if [ "$count" = 0 ] && [ -z "$4" ]; then
    echo +
    finish
  fi
  echo "f$1"
  # shellcheck disable=SC2034 # They are awk's.
  file=$2 LOG_NEWEST=$3 LOG_MIDWAY='' LOG_PARTIAL=''
  [ -f "$file" ] || { echo '!gone' && return; }
  { true <"$file"; } 2>/dev/null || { echo '!unreadable' && return; }
  [ -s "$file" ] || return 0
  choose_unpacker "$file"
  command -v "${unpacker:-cat}" >/dev/null || { echo '!packed' && return; }
  is_text 2>/dev/null || { echo '!binary' && return; }
  # shellcheck disable=SC2046 # The fifth word is the size.
  set -- $(ls -ldn "$file")
  blocks=$((($5 + block - 1) / block))
  [ -z "$since$before" ] || has_times || { echo '!untimed' && return; }

  if [ "$unpacker" ]; then
    scan read_packed
    return
  fi
  find_range
  [ -z "$first" ] && scan_backward && return
  ordered_range="$from $to" unsearched=''
  widen_range
  [ -z "$unsearched" ] || echo '?'
  [ "$from $to" != "$ordered_range" ] && [ -z "$first" ] && scan_backward && return
  # shellcheck disable=SC2034
  LOG_MIDWAY=${from#0} LOG_PARTIAL=''
  scan read_blocks "$from" "$to"
}
