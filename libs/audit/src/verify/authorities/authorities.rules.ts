import type { Known } from '../known.rules.js';
import { AllowanceAuthority } from './allowance.rules.js';
import type { Authority } from './authority.js';
import { CutsAuthority } from './cuts.rules.js';
import { PERSON } from './person.rules.js';
import { PlanAuthority } from './plan.rules.js';
import { RevertAuthority } from './revert.rules.js';
import { ToolRulesAuthority } from './tool-rules.rules.js';

/**
 * A grant rests on the first of these that it names. Put a new kind before the more general one
 * that would otherwise take its grants, and refuse them.
 */
export function newAuthorities(known: Known): Authority[] {
  const allowance = new AllowanceAuthority();
  return [
    new PlanAuthority(),
    new RevertAuthority(known),
    PERSON,
    new ToolRulesAuthority(),
    new CutsAuthority(allowance),
    allowance,
  ];
}
