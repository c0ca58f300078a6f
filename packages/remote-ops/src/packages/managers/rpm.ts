import { sh } from '../../shell/script.js';
import type { PackageManager, Transaction } from '../types.js';
import { blocksUnder, captures, parseFoundRows, words } from './parsing.js';
import yumFunctions from './yum-family.sh.js';
import zypperFunctions from './zypper.sh.js';

const DNF5_LOCK = '/var/lib/dnf/system-repo.lock';

const rpmDatabase = {
  runsAs: { preview: 'root', change: 'root' },
  shortVersions: true,
  describeFile: sh`describe_file "$1"`,
  parseInstalled: parseFoundRows,
  idle: /^Nothing to do/m,
  scriptFailed: /scriptlet fail|[Ee]rror in \S+ scriptlet/,
} satisfies Partial<PackageManager>;

/** The table that dnf 4, dnf 5 and yum print. A long name stands on a line of its own. */
function parseTable(output: string): Transaction {
  const listed = (heading: RegExp): string[] =>
    blocksUnder(output, heading).flatMap((block) => captures(block, /^ (\S+)/gm));
  // dnf 5 starts with "Updating and loading repositories".
  const installed = listed(/Installing|Upgrading|Updating(?! and)|Downgrading/);
  // An obsoleted package stands under the one that replaces it. So, in dnf 5, does an older version.
  const replaced = [
    ...captures(output, /^ +replacing {2}(\S+)\.\w+\s/gm),
    ...captures(output, /^ +replacing (\S+)/gm),
  ].filter((name) => !installed.includes(name));
  return { installed, removed: [...listed(/Removing/), ...replaced] };
}

const yumFamily = {
  ...rpmDatabase,
  beforeVersion: '-',
  change: {
    present: sh`apply install "$@"`,
    latest: sh`bring_up_to_date apply "$@"`,
    absent: sh`are_removable "$@" && apply remove "$@"`,
  },
  preview: {
    present: sh`preview install "$@"`,
    latest: sh`bring_up_to_date preview "$@"`,
    absent: sh`are_removable "$@" && preview remove "$@"`,
  },
  // A preview fetches what its empty cache lacks.
  scratchIndex: { fetch: sh`:` },
  parseTransaction: parseTable,
  refresh: sh`manager clean expire-cache`,
  stale:
    /No match for argument|Unable to find a match|No package .* available|Cannot download|Error downloading|Failed to download|no cache for|no local cache/,
  locked: /already locked by|Existing lock|Failed to obtain .*lock|create transaction lock/,
  lockFile: DNF5_LOCK,
} satisfies Partial<PackageManager>;

export const dnf: PackageManager = {
  ...yumFamily,
  name: 'dnf',
  functions: yumFunctions({ program: 'dnf', system_lock: DNF5_LOCK }),
};

export const yum: PackageManager = {
  ...yumFamily,
  name: 'yum',
  functions: yumFunctions({ program: 'yum', system_lock: DNF5_LOCK }),
};

const zypperInstall = sh`manager install $(downgrade_flag "$@") "$@"`;
const zypperPreview = sh`manager --no-refresh install --dry-run $(downgrade_flag "$@") "$@"`;

export const zypper: PackageManager = {
  ...rpmDatabase,
  name: 'zypper',
  functions: zypperFunctions(),
  beforeVersion: '=',
  change: {
    present: zypperInstall,
    latest: zypperInstall,
    absent: sh`are_removable "$@" && manager remove --no-clean-deps "$@"`,
  },
  scratchIndex: { fetch: sh`manager refresh` },
  preview: {
    present: zypperPreview,
    latest: zypperPreview,
    absent: sh`are_removable "$@" && manager --no-refresh remove --no-clean-deps --dry-run "$@"`,
  },
  parseTransaction(output) {
    const listed = (fate: string): string[] =>
      blocksUnder(
        output,
        new RegExp(`The following (?:\\d+ )?(?:NEW )?packages? (?:is|are) going to be ${fate}`),
      ).flatMap(words);
    return { installed: listed('(?:installed|upgraded|downgraded)'), removed: listed('REMOVED') };
  },
  refresh: sh`manager refresh`,
  stale: /not found in package names|No provider of|not found on medium/,
  locked: /System management is locked/,
};
