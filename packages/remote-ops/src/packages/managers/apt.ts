import { sh } from '../../shell/script.js';
import type { PackageManager } from '../types.js';
import { blocksUnder, captures, listedNames, words } from './parsing.js';
import functions from './apt.sh.js';

const install = sh`bring_in -y "$@"`;
const previewInstall = sh`bring_in -s "$@"`;

export const apt: PackageManager = {
  name: 'apt',
  runsAs: { preview: 'anyone', change: 'root' },
  // apt-get reads a trailing dash as "remove".
  names: /^[a-z\d][a-z\d+.-]*[a-z\d+](:[a-z\d-]*[a-z\d])?$/,
  functions: functions(),
  parseInstalled(output) {
    const [native] = captures(output, /^native (.+)$/gm);
    return output.split('\n').flatMap((row) => {
      const [status = '', name, arch = '', version = '', provides = ''] = row.split('|');
      const [, flag, state = ''] = words(status);
      if (!name || state === 'not-installed' || state === 'config-files') return [];
      const complete = flag === 'ok' && /^(installed|triggers-)/.test(state);
      const spellings = [native, 'all'].includes(arch)
        ? [name, `${name}:${native ?? arch}`]
        : [`${name}:${arch}`];
      return spellings.map((one, index) => ({
        name: one,
        ...(index > 0 && { isAlias: true as const }),
        version,
        complete,
        provides: listedNames(provides),
      }));
    });
  },
  beforeVersion: '=',
  describeFile: sh`describe_file "$1"`,
  change: {
    present: install,
    latest: install,
    absent: sh`are_removable "$@" && manager remove "$@"`,
  },
  preview: {
    present: previewInstall,
    latest: previewInstall,
    absent: sh`are_removable "$@" && manager -s remove "$@"`,
  },
  parseTransaction(output) {
    const listed = (heading: RegExp): string[] => blocksUnder(output, heading).flatMap(words);
    return {
      installed: [
        ...listed(/The following (?:NEW packages will be installed|packages will be upgraded)/),
        // A half-configured package is finished without being listed.
        ...captures(output, /^(?:Conf|Setting up) ([^\s:]+)(?::\S+)? \(/gm),
      ],
      removed: listed(/The following packages will be REMOVED/),
    };
  },
  refresh: sh`manager update`,
  scratchIndex: { fetch: sh`fetch_scratch_index` },
  stale:
    /Version .* was not found|Unable to locate package|has no installation candidate|Failed to fetch|Unable to fetch|not installable/,
  locked: /Could not get lock|lock was locked by another process|is locked by another process/,
  lockFile: '/var/lib/dpkg/lock-frontend',
  idle: /is already the newest version|is not installed, so not removed/,
};
