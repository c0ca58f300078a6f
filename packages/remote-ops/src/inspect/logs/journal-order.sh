# journalctl stops at the first entry beyond a bound, although more may follow if the clock was set back.
# journald starts a new file when that happens, so it shows in the files' headers.

# crosses_back SECONDS
# Reads `journalctl --header`, and succeeds if an entry before that time was written after one that is not.
crosses_back() {
  awk -v "bound=$1" '
    function seconds(hex,  at, sum) {
      for (at = 2; at < length(hex); at++) sum = sum * 16 + index("123456789abcdef", substr(hex, at, 1))
      return sum / 1000000
    }
    { $0 = tolower($0) }
    /^sequential number id:/ { series = $4 }
    /^(head|tail) sequential number:/ { number[$1] = $4 + 0 }
    /^(head|tail) realtime timestamp:.*[)]$/ && number[$1] {
      if (seconds($NF) < bound + 0) { if (number[$1] > last_early[series]) last_early[series] = number[$1] }
      else if (!first_late[series] || number[$1] < first_late[series]) first_late[series] = number[$1]
      if (first_late[series] && first_late[series] < last_early[series]) found = 1
    }
    END { exit !found }'
}
