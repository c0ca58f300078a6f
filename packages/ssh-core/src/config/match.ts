import { BlockList, isIP } from 'node:net';
import { networkInterfaces } from 'node:os';
import { configError, wordsOf, type Directive } from './directive.js';
import { matchesHostList, matchesPatternList } from './patterns.js';
import { expandCommand, type TokenValues } from './tokens.js';

export interface Criterion {
  name: string;
  negated: boolean;
  argument: string;
}

export interface MatchFacts {
  values: TokenValues;
  tag: string;
  isFinalPass: boolean;
  /** Whether a command succeeds. Without it, a line that needs one does not match. */
  run: ((command: string) => Promise<boolean>) | undefined;
  /** Called for such a line. */
  onUndecided: () => void;
}

type Test = (argument: string, facts: MatchFacts, source: Directive) => boolean;

const WITHOUT_ARGUMENT = new Set(['all', 'canonical', 'final']);

const TESTS = new Map<string, Test>([
  ['all', () => true],
  ['canonical', (_none, { isFinalPass }) => isFinalPass],
  ['final', (_none, { isFinalPass }) => isFinalPass],
  ['host', (list, { values }) => matchesHostList(values.hostname, list)],
  ['originalhost', (list, { values }) => matchesHostList(values.alias, list)],
  ['user', (list, { values }) => inList(values.username, list)],
  ['localuser', (list, { values }) => inList(values.local.username, list)],
  ['tagged', (list, { tag }) => inList(tag, list)],
  ['localnetwork', (list, _facts, source) => isOnNetwork(list, source)],
  // One login carries many commands, and this client is no version of OpenSSH.
  ['sessiontype', (list) => inList('exec', list)],
  ['command', (list) => inList('', list)],
  ['version', (list) => inList('', list)],
]);

export function readCriteria(directive: Directive): Criterion[] {
  const words = wordsOf(directive);
  const criteria: Criterion[] = [];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const [, negation, written = '', attached] = /^(!?)([^=]*)(?:=(.+)?)?$/s.exec(word) ?? [];
    const name = written.toLowerCase();
    if (name !== 'exec' && !TESTS.has(name)) {
      throw configError(directive, `has the unknown criterion "${written}"`);
    }
    if (words[0] === '=') words.shift();
    const argument = WITHOUT_ARGUMENT.has(name) ? '' : (attached ?? words.shift());
    if (argument === undefined) throw configError(directive, `${name} needs a value`);
    criteria.push({ name, negated: negation === '!', argument });
  }
  return criteria;
}

/** Tests from left to right, so a command runs only if all before it held. */
export async function meetsCriteria(
  criteria: Criterion[],
  facts: MatchFacts,
  source: Directive,
): Promise<boolean> {
  for (const { name, negated, argument } of criteria) {
    const holds =
      name === 'exec'
        ? await facts.run?.(expandCommand(argument, facts.values, source))
        : TESTS.get(name)?.(argument, facts, source);
    if (holds === undefined) facts.onUndecided();
    if (holds === undefined || holds === negated) return false;
  }
  return true;
}

function inList(text: string, list: string): boolean {
  return matchesPatternList(text, list.split(','));
}

function isOnNetwork(list: string, source: Directive): boolean {
  const networks = new BlockList();
  for (const network of list.split(',')) {
    const [address = '', bits] = network.split('/');
    try {
      if (bits === undefined) networks.addAddress(address, familyOf(address));
      else networks.addSubnet(address, Number.parseInt(bits, 10), familyOf(address));
    } catch {
      throw configError(source, `localnetwork has the invalid network "${network}"`);
    }
  }
  return Object.values(networkInterfaces())
    .flatMap((addresses) => addresses ?? [])
    .some(({ address }) => networks.check(address, familyOf(address)));
}

function familyOf(address: string): 'ipv4' | 'ipv6' {
  return isIP(address) === 6 ? 'ipv6' : 'ipv4';
}
