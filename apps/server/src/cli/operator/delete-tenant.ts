import type { GateState } from '#libs/gate';
import { RefusalError } from '#libs/kernel';
import { deletedTenantIds, deleteTenant as erase, type Deployment } from '#libs/recovery';
import { balanceOf } from '#libs/ledger';
import { streamOf } from '#libs/tenant';
import { StartupError } from '../../config.js';
import { noSuchTenant, tenantIdOf } from '../named-tenant.js';
import { say } from '../output.js';
import { quoted } from '../plain-text.js';
import { counted } from './progress.js';
import { operatorConfig, type OperatorOptions, withDeployment } from './with-deployment.js';

export interface DeleteTenantOptions extends OperatorOptions {
  readonly confirm?: string;
}

async function describe({ tenants }: Deployment, tenantId: string): Promise<string> {
  try {
    const { access, ledger, approvals } = (await tenants.read(tenantId)) as GateState;
    const { amount, currency } = balanceOf(ledger).available;
    const holdings = `${counted(access.roles.size, 'member')}, ${counted(access.keys.size, 'key')} and ${amount} ${currency} available`;
    const { size } = approvals.reverts.owed;
    const left = size > 0 ? `; ${counted(size, 'temporary change')} will never be reverted` : '';
    return `${quoted(access.tenantName ?? '')}, with ${holdings}${left}`;
  } catch (error) {
    if (!(error instanceof RefusalError && error.refusal.code === 'log_damaged')) throw error;
    return 'whose log is damaged';
  }
}

export const deleteTenant = (tenant: string, options: DeleteTenantOptions): Promise<void> =>
  withDeployment(operatorConfig(options), async (deployment) => {
    const { database, store } = deployment;
    const tenantId = await tenantIdOf(database, tenant);
    if ((await deletedTenantIds(database)).includes(tenantId)) {
      await erase(deployment, tenantId);
      return say(`Tenant ${tenantId} was already deleted.`);
    }
    if ((await store.head(streamOf(tenantId))) < 0) throw noSuchTenant(tenantId);
    const described = `${tenantId} (${await describe(deployment, tenantId)})`;
    if (options.confirm?.trim().toLowerCase() !== tenantId) {
      throw new StartupError(
        `Nothing was deleted. To delete tenant ${described} for good, add --confirm ${tenantId}`,
      );
    }
    await erase(deployment, tenantId);
    say(`Deleted tenant ${described}.`);
  });
