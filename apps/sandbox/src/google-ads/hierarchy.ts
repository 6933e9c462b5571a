import { Failure, invalid } from './failure.js';
import type { Customer, World } from './world.js';

const denied = (code: string, message: string): Failure =>
  new Failure(403, message, { errorCode: { authorizationError: code } });

/** A client of a manager is reached only by naming that manager in `login-customer-id`. */
export function reachCustomer(world: World, customerId: string, loginId = customerId): Customer {
  if (!/^\d{10}$/.test(customerId)) {
    throw invalid('requestError', 'INVALID_CUSTOMER_ID', `Invalid customer ID '${customerId}'.`);
  }
  const login = world.direct.find(({ id }) => String(id) === loginId);
  const customer = login && [login, ...login.clients].find(({ id }) => String(id) === customerId);
  if (!customer) {
    throw denied(
      'USER_PERMISSION_DENIED',
      "The user may not access this customer. To reach a client, set its manager's id in the " +
        "'login-customer-id' header.",
    );
  }
  if (customer.status !== 'ENABLED') {
    throw denied('CUSTOMER_NOT_ENABLED', 'The account is not yet enabled or has been deactivated.');
  }
  return customer;
}
