export { fanOut } from './fan-out.js';
export { Fleet, type FleetApplyOptions } from './fleet.js';
export { mayBeLastWayIn } from './lockout.js';
export { rolloutPacing } from './rollout.js';
export { selectHosts } from './select-hosts.js';
export type {
  FleetFailure,
  FleetGroup,
  FleetOptions,
  FleetProgress,
  FleetReport,
  FleetResult,
  RolloutOptions,
} from './types.js';
