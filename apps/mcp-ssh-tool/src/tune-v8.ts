/** Setting a flag voids the cached code that start-up needs, both Node's and ours. */
const AFTER_START_MS = 100;

const COLLECTOR = [
  // V8 counts passing buffers against our small heap, and would collect all of it every 12 MB of a transfer.
  '--heap-growing-percent=300',
  // The young generation would grow to 32 MB or more, and keep dead buffers for that much longer.
  '--semi-space-growth-factor=1',
];

/** For the V8 of Node 20. A later one has other flags, and complains of those that it does not know. */
const COMPILERS = [
  // A call runs through much code once, so little of it would ever leave the interpreter.
  '--always-sparkplug',
];

/** Fits V8 to short calls, and to a small heap that many bytes pass through. */
export function tuneV8(): void {
  const flags = [...COLLECTOR, ...(process.versions.v8.startsWith('11.3.') ? COMPILERS : [])];
  setTimeout(() => {
    void import('node:v8').then((v8) => v8.setFlagsFromString(flags.join(' ')));
  }, AFTER_START_MS).unref();
}
