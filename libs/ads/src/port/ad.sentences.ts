import { sayerOf } from '#libs/kernel';

/**
 * What a preview or a new connection tells a person. The codes are stable, and the console translates each.
 * @public A test finds this table by the name of its file.
 */
export const AD_SENTENCES = {
  large_multiple: 'It at least doubles an amount, or raises one from zero.',
  irreversible: 'It cannot be taken back from here.',
  new_domain: 'It leads to {domain}, a domain that no ad in this account uses.',

  campaign_idle: "The campaign's status is {status}, so this serves only once it is active.",
  group_idle: "The group's status is {status}, so this serves only once it is active.",
  budget_shared: 'The budget is shared by {count} campaigns.',
  budget_shared_widely: 'The budget is shared by {count} campaigns. Only {listed} are listed.',
  group_budgets:
    'Each group holds its own budget. The figures cover the groups that this change reaches.',
  exposure_unknown:
    'No daily or weekly budget bounds this, so the daily spend at stake is not known.',
  billed_higher_today: 'Today may still be billed against the higher budget.',
  domain_unused: 'No ad in this account leads to the domain {domain}. Check that it is yours.',
  domain_lookalike:
    'The domain reads as "{shown}" but is {domain}: it has letters outside ASCII, which can imitate another name.',
  adds_cap: 'This adds a cap where there is none, which can slow or stop delivery: {names}.',
  group_bid_partial: "A group's bid moves only the keywords that have no bid of their own.",
  bids_inherited: 'These have no bid of their own yet: {names}.',
  bid_from_group: '{names} has no bid of its own, and takes {bid} from its group.',
  bid_from_strategy: '{names} has no bid of its own, and takes {bid} from its strategy.',
  rows_unchanged: 'Left out, since they already have the amount asked for: {rows}.',
  ad_only_paused: 'The ad is paused, not deleted.',
  bids_stay_set:
    'These had no amount before, and keep the new one, since only the platform can clear it: {names}.',
  bids_stay_own:
    'These had no bid of their own. They go back to the amount that they inherited, and keep it as their own: {names}.',
  more_warnings: 'and {count} more',

  blocks_conversions:
    'It blocks queries that converted in the last {days} days. Queries: {count}, conversions: {conversions}, spend: {spend}.',
  blocks_converting_query:
    '“{phrase}” blocks the query “{query}”. Conversions: {conversions}, spend: {spend}.',
  blocks_more_queries: 'More converting queries are blocked than are listed: {count} more.',
  blocks_waste:
    'It stops {spend} that brought no conversion in the last {days} days. Queries: {count}.',
  blocks_unmeasured:
    'The campaign reports no conversions, so good queries cannot be told from bad. It stops {spend} of the last {days} days. Queries: {count}.',
  blocks_nothing: 'It matches no query that the platform reports for the last {days} days.',
  silences_keywords: 'It blocks searches for active keywords: {count}.',
  silences_keyword: '“{phrase}” blocks searches for the active keyword “{keyword}”.',
  yields_to_keyword:
    'The keyword “{keyword}” holds all of “{phrase}”, so the platform will not apply it to that keyword.',
  phrases_present: 'Left out, since the list already has them in some form: {names}.',
  phrases_absent: 'Left out, since the list does not have them: {names}.',

  account_inactive: 'The account is {state}.',
  account_no_time_zone: 'The account has no time zone.',
  account_no_currency: 'The account has no currency.',
  account_odd_currency: 'It counts in {unit}, which is not a currency.',
  account_login_is_email: 'Its login is an e-mail address, which cannot be logged.',
  agency_link_inactive: 'Its link to the agency is {state}.',
  agency_sees_funds: 'The agency may see only its funds.',

  google_group_targets:
    'A target CPA of its own is set on {count} of the groups, and stays as it is.',

  yandex_few_points:
    "The account is nearly out of API points, so this may have to wait for Yandex's next hourly grant.",
  yandex_archive:
    'Yandex may refuse to archive a campaign within an hour of its last impression. Only a person in Yandex Direct can unarchive it.',
  yandex_untargeted:
    'The group has no keywords. Unless it has other targeting, Yandex will not review the ad. A draft does not serve until a person submits it in Yandex Direct.',
  yandex_negatives_on_networks:
    'The campaign also runs on ad networks, where a negative keyword blocks pages on its topic. No report shows which.',
  yandex_autotargeting: "A bid on autotargeting turns off Yandex's automatic bid for it.",
  yandex_week_restarts:
    "Yandex restarts the week's spend count, so this week can cost more than either amount.",
  yandex_may_relearn:
    'A large change can make the strategy learn again, which takes a week or two.',
  yandex_period: 'The amount is for {from} to {to}.',
  yandex_period_renews:
    'The amount is for {from} to {to}, and then again for each period after it.',

  vk_archive: 'VK Ads archives a campaign by deleting it. Only a person can restore it, in VK Ads.',
  vk_ad_banned: 'VK Ads rejected this ad in review, so it will not serve until it is edited.',
  vk_cap_general: 'The cap limits the price of the event that is optimised for.',
  vk_cap: 'The cap limits what VK Ads bids for {event}. Set too low, it stops delivery.',
  vk_cap_in_groups:
    'The cap in {groups} limits what VK Ads bids for {event}. Set too low, it stops delivery.',
  vk_may_run_late:
    'VK Ads takes one request for each group, so time may run out before all {count} are sent. The result names any that were not.',
  vk_borrows_images: 'It takes its images from ad {adId}, "{title}": {images}.',
  vk_borrows_text: `It also takes that ad's {role}: "{text}".`,
  vk_borrows_link: "It also takes that ad's {role} link: {url}",
} as const;

export const say = sayerOf(AD_SENTENCES);
