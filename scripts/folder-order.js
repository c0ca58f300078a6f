// A lint rule that keeps imports going downward inside each package, so that no folders form a cycle.
import path from 'node:path';

/** The entries of each `src`, lowest first. Those in one string may import one another. */
const ORDER = {
  'packages/ssh-core': [
    'errors error-details hints deadline deferred listeners observers printable secret shared-task check-options',
    'config',
    'host-keys',
    'auth',
    'wire',
    'openssh',
    'link',
    'sftp',
    'connection',
    'tunnels',
    'pool',
    'index',
  ],
  'packages/remote-ops': [
    'errors hints check-options groups in-parallel mode pace sha256 sort-in-turns',
    'output',
    'paths',
    'shell',
    'safety',
    'process',
    'os',
    'jobs',
    'terminals',
    'backends',
    'edits',
    'changes',
    'transfer',
    'files',
    'packages',
    'services',
    'inspect',
    'sets',
    'remote-host',
    'fleet',
    'index',
  ],
  'packages/mcp-adapter': [
    'errors hints json json-schema limits turns nearest host-patterns',
    'settings',
    'masking',
    'toolkit',
    'telemetry',
    'policy',
    'pipeline',
    'tools',
    'transport',
    'instructions resources inspector',
    'server',
    'index',
  ],
  'apps/mcp-ssh-tool': [
    'version flags help logger tune-v8',
    'settings',
    'setup',
    'doctor',
    'login',
    'serve',
    'cli',
  ],
};

/** @param {string} file */
function placeOf(file) {
  const [, owner = '', entry = ''] =
    /((?:packages|apps)\/[^/]+)\/src\/([^/.]+)[^]*$/.exec(file.replaceAll(path.sep, '/')) ?? [];
  const order = Object.entries(ORDER).find(([name]) => name === owner)?.[1];
  return order && { entry, rank: order.findIndex((names) => names.split(' ').includes(entry)) };
}

/** @type {import('eslint').Rule.RuleModule} */
export const folderOrder = {
  create(context) {
    const own = placeOf(context.filename);
    if (!own) return {};
    return {
      Program(node) {
        if (own.rank < 0)
          context.report({
            node,
            message: `Give ${own.entry} a place in scripts/folder-order.js.`,
          });
      },
      /** @param {import('eslint').Rule.Node & { value: unknown }} node */
      ':matches(ImportDeclaration, ImportExpression, ExportNamedDeclaration, ExportAllDeclaration) > Literal.source'(
        node,
      ) {
        const source = String(node.value);
        const other =
          source.startsWith('.') && placeOf(path.resolve(path.dirname(context.filename), source));
        if (!other || other.rank <= own.rank) return;
        context.report({
          node,
          message: `Imports go only downward, and ${other.entry} is above ${own.entry}.`,
        });
      },
    };
  },
};
