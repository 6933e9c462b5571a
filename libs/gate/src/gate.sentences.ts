import { sayerOf } from '#libs/kernel';

/**
 * Why an approval asks, is risky or is held up. The codes are stable, and the console translates each.
 * @public A test finds this table by the name of its file.
 */
export const GATE_SENTENCES = {
  recently_rejected: 'A person rejected a write to this target in the last seven days.',
  recently_edited: 'A person edited a write to this target in the last seven days.',
  recently_undone: 'A person asked to undo a write to this target in the last seven days.',
  recently_restored: 'Allowances rest for a day after a restore from a backup.',
  always_asks: 'This kind of write always needs a person.',
  no_allowance: 'There is no allowance for {currency}.',
  over_threshold: 'It puts more at stake than the {limit} allowed for one write.',
  over_daily_cap: 'It would pass the {limit} allowed in 24 hours.',
  over_max_step: 'It moves a value more than {percent}% from its baseline.',
  week_restarted:
    "Each change restarts this budget's weekly spend count, and one has already run unasked in the last seven days.",
  recently_cut: 'A cut ran unasked here in the last seven days, so a rise needs a person.',
  cuts_ask: 'Pauses and cuts no longer run unasked.',
  over_cuts_a_day: 'The limit on unasked pauses and cuts, {count} in 24 hours, has been reached.',
  cut_restarts_week:
    "Any change restarts this budget's weekly spend count, so a cut can spend more.",
  cut_is_shared: 'The budget is shared, so this cut changes what other campaigns spend.',
  two_above: 'Two people must approve it, since it puts more than {limit} at stake.',
  two_for_currency: 'Two people must approve it, since the policy sets no amount in {currency}.',
  two_for_unknown:
    'Two people must approve it, since what it puts at stake is not one known amount.',
  no_second_approver:
    'Fewer than two members may approve it. An admin must add one, or change the policy.',
  rule_unclear: 'A rule covers {argument}, which is missing or not a value that it can judge.',
  rule_value_not_listed: '{argument} is not one of the allowed values.',
  rule_host_not_listed: '{argument} is not a plain address at one of the allowed hosts.',
  rule_way_around: '{argument} has no rule, and could get around one that another argument has.',
  rule_over_threshold: '{argument} is more than the {limit} allowed for one call.',
  rule_over_daily_cap: '{argument} would pass the {limit} allowed in 24 hours.',

  temporary_asks:
    'A temporary change always needs a person, whose approval also covers its revert.',
  revert_scheduled:
    'A temporary change to this target is due to be reverted at {at}. If this one is in force then, a person must decide that revert.',
  cut_for_a_time:
    'A temporary cut holds spend down here until {at}. After that, this can put more at stake than is shown.',
  undo_asks: 'An undo is a change of its own, and is made only once it is approved.',
  revert_frozen:
    'The temporary change is over, but writes are frozen, so it was not reverted unasked.',
  revert_approver_gone:
    'The temporary change is over, but the person who approved it may no longer approve.',
  revert_restored:
    'The temporary change is over, but a restore from a backup may have lost a decision to keep it.',
  revert_outlived:
    "This change was made over an earlier temporary one, which is now over. Reverting it can bring that one's value back for good.",
  revert_stopped: 'The temporary change is over, but its revert did not go through by itself.',
  changed_since: 'Someone has changed this since. Approving overwrites their change.',
  amount_changed_since:
    'Someone has changed "{name}" since, from {left} to {now}. Approving overwrites their change.',
  values_changed_since:
    'Someone has changed {count} of these values since. Approving overwrites their changes.',

  risk_raised: 'An admin has marked this tool as high-risk since the call was made.',

  plan_exposure_unknown:
    'Items that put an unknown amount at stake, and are not in the totals: {count}.',
  plan_cut_temporary: 'Temporary cuts are left out of the net effect, since they will be reverted.',
  plan_net_partial:
    'Items that move no daily budget, such as bids, and are not in the net change: {count}.',

  writes_frozen: 'Writes are frozen.',
  earlier_write_unknown:
    'An earlier write to this target (approval {approvalId}) has an unknown outcome.',
  read_again: 'The live values must be read again.',
} as const;

export const say = sayerOf(GATE_SENTENCES);
