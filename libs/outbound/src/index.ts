export { LOOPBACK_RANGES, outboundSettings, tenantUrlSchema } from './addresses.rules.js';
export { OutboundError } from './outbound-error.js';
export { DEFAULT_MAX_BYTES, Outbound, type OutboundInit, type OutboundReply } from './outbound.js';
