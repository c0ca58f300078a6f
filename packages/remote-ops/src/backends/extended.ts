// Extended attributes, ACLs and capabilities among them. shell/list-extended.sh has their names and values.
import { nameFromBytes } from '../paths/name-bytes.js';

/** Each is `NAME=VALUE`. */
export type Extended = string[];

export const UNSEEN_CAPABILITIES =
  'A write clears the file capabilities of a program, and this host cannot show whether there were any';

export function attributeName(attribute: string): string {
  return attribute.slice(0, attribute.indexOf('='));
}

export function isCapabilities(attribute: string): boolean {
  return /^(capabilities|security\.capability)=/.test(attribute);
}

export function areEqual(some: Extended, others: Extended): boolean {
  return some.toSorted().join('\n') === others.toSorted().join('\n');
}

/** Reads one line of a listing, which is given as Latin-1. */
export function parseExtended(line: string): [path: string, attribute: string] | undefined {
  const at = line.indexOf('//');
  if (at < 0) return undefined;
  const path = line
    .slice(0, at)
    .replace(/\\([0-7]{3}|\\)/g, (_, code: string) =>
      code === '\\' ? code : String.fromCharCode(parseInt(code, 8)),
    );
  const named = (text: string): string => nameFromBytes(Buffer.from(text, 'latin1'));
  return [named(path), named(line.slice(at + '//'.length))];
}

/** The group's bits are the most that an ACL grants, and with none of them it is passed over. */
export function aclMayGrant(mode: number): boolean {
  return ((mode >> 3) & ~mode & 0o7) !== 0;
}

export function swappedUnseen(path: string): string {
  return `${path} is running, so it was replaced by a new file, without any attributes that this host cannot show`;
}
