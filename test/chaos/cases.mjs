import { approvalsIn, isAutomatic, stepsOf } from './checker/history.mjs';
import { exportLog } from './collect.mjs';

/** Without one of each, a rule would hold only because it had nothing to judge. */
const CASES = [
  (approval) => approval.ending.result.code === 'plan_done',
  (approval) => stepsOf(approval, 'ApprovalGranted')[0]?.data.coApproverId,
  isAutomatic,
];

/** Whether a whole plan, a write that two people approved and an unasked revert have all landed. */
export async function hasMetEveryCase(tenants) {
  let unmet = CASES;
  for (const tenant of tenants) {
    const approvals = [...approvalsIn((await exportLog(tenant)).events).values()];
    const landed = approvals.filter(({ ending }) => ending?.status === 'succeeded');
    unmet = unmet.filter((isCase) => !landed.some(isCase));
    if (unmet.length === 0) return true;
  }
  return false;
}
