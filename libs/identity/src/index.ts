export type { KeyScope } from './access/access.events.js';
export { CurrentCaller } from './access/access.guard.js';
export { accessSlice, type Key, memberMay, type WithAccess } from './access/access.slice.js';
export {
  asMember,
  isSessionLive,
  lacking,
  SESSION_ENDED,
  usableKey,
} from './access/authority.rules.js';
export { IdentityModule } from './identity.module.js';
export { IdentityOptions, OpeningBalance, ScopeDirectory } from './identity.options.js';
export { type AgentCaller, ApiKeys } from './keys/api-keys.js';
export { emailSchema } from './login/credentials.js';
export { Enrolment } from './login/enrolment.js';
export { Logins } from './login/logins.js';
export { RESET_LINK_MINUTES, ResetLinks } from './passwords/reset-links.js';
export type { KeyFeeCapSet } from './access/access.events.js';
export { setFeeCap } from './keys/key.rules.js';
export { Tokens } from './tokens.js';
export type { TenantRestored } from './access/access.events.js';
export { awaitsReview, sessionEpochOf } from './access/access.slice.js';
export { restoreUnreviewed } from './access/authority.rules.js';
export { ROLES } from './access/roles.rules.js';
export { INVALID_KEY } from './access/authority.rules.js';
export { keyClientSchema, keyTermsOf, newKeySchema } from './keys/key-terms.js';
export { type Limit, Throttle } from './login/throttle.js';
export { isApiKey } from './tokens.js';
export { loginsNamed, type NamedLogin } from './login/named-logins.js';
export { removeSecondFactor } from './second-factor/remove-second-factor.js';
export type { DelegationEvent } from './access/access.events.js';
export {
  delegationRevoked,
  revokeDelegation,
  visibleDelegations,
} from './delegations/delegation.rules.js';
export type { Delegation } from './access/access.slice.js';
export type { MemberCaller } from './access/access.guard.js';
export {
  assignAccounts,
  exportLimitOf,
  findClient,
  soleLabelOf,
  unknownClient,
} from './clients/client.rules.js';
export {
  clientFilterField,
  clientIdsSchema,
  clientLabelSchema,
  clientLimitSchema,
  clientSchema,
} from './clients/client.schema.js';
export type { Client, ClientEvent } from './clients/clients.slice.js';
export {
  type ClientLimit,
  clientOfAccount,
  clientsWithin,
  filteredLimitOf,
  holdsAccounts,
  isWithin,
  limitOf,
  monthlyTargetOf,
  narrowed,
  type Reach,
  reaches,
  reachOf,
  reachOfClients,
  scopeOf,
} from './clients/reach.rules.js';
export {
  belongsWithin,
  confinementOf,
  hasLeftItsClient,
  hasOwnTools,
  isStillWithin,
  seesKey,
  visibleKeys,
  visibleMembers,
} from './clients/visibility.rules.js';
