# The legend of the variables that the parts of the engine share. The plan sets them, and defines
# `step_1`, `step_2` and so on. Each of those sets the variables of its step, then calls its
# argument with the step's names, spelt `./NAME`, or for attributes with its paths.
#
# shellcheck disable=SC2034 # They are used by the other parts.

# Of the plan
id=               # Random, for temporary names.
steps=            # How many there are.
lock_minutes=     # How long it may hold a lock.
undoes=           # The change that it takes back, if any.
may_revert=       # Set if a failure can come after something has changed.
deletes_outright= # Set for a lone delete of which nothing is to be kept.

# Of a step
kind=          # add, remove, overwrite, replace, move or attributes.
folder=        # What holds the names. It is empty for the root.
stage_folder=  # What holds the stage.
disk=          # `other` or `memory`, if a rename cannot reach the store.
saved_in=      # The folder that holds what now comes in, in the journal being undone.
owner=         # To set, as chown takes it.
mode=          # To set, in octal.
old_owner=     # For attributes, what they were.
old_mode=      #
extended=      # For attributes, the extended ones to set, as extended.sh takes them.
old_extended=  # What they were.
from=          # For a move, which ends at the step's one name.
between_disks= #

# Of the run
login_folder=$PWD
step=     # The number of the step at hand.
reached=0 # The last step that has begun.
store=    # The folder of journals.
journal=  # This change's own, if it has one.
unsaved=  # Set once the journal is known to be incomplete.
stage=    # The step's private folder, which holds `new-STEP` and `old-STEP`.
incoming= # Where entries come from, for an exchange.
outgoing= # Where the entries that they replace go.
