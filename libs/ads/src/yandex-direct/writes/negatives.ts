import { notFound, RefusalError } from '#libs/kernel';
import { showsChange } from '../../negatives/matching.rules.js';
import { say } from '../../port/ad.sentences.js';
import type { NegativesChange } from '../../port/change.js';
import { yandexDialect } from '../dialect.js';
import { refusals } from '../errors.js';
import { type Live, requireAction, sendUpdate, type Write } from './write.js';

const LISTS = {
  campaign: { service: 'campaigns', key: 'Campaigns', maxLength: 20_000 },
  group: { service: 'adgroups', key: 'AdGroups', maxLength: 4_096 },
} as const;

/** Spaces, hyphens and operators do not count. */
const lengthOf = (phrases: readonly string[]): number =>
  phrases.join('').replace(/[\s!+"[\]-]/g, '').length;

/** An update replaces the whole list, so a list that cannot be read is never taken for empty. */
async function readList({ reader, campaign }: Live, groupId?: string): Promise<string[]> {
  const lists = await (groupId
    ? reader.groupNegatives([campaign.id], groupId)
    : reader.campaignNegatives([campaign.id]));
  const list = lists.find(({ id }) => id === (groupId ?? campaign.id));
  if (!list) throw new RefusalError(notFound(groupId ? 'group' : 'campaign'));
  if (!list.phrases) throw new RefusalError(refusals.unreadable('it has no NegativeKeywords'));
  return list.phrases;
}

export const negativesWrite: Write<NegativesChange> = {
  async prepare(live, { action, groupId, phrases }) {
    const { campaign } = live;
    requireAction(campaign, 'negatives');
    const listed = await readList(live, groupId);
    const others = listed.filter((text) => !phrases.includes(text));
    const Items = action === 'add' ? [...others, ...phrases] : others;
    const { service, key, maxLength } = LISTS[groupId ? 'group' : 'campaign'];
    if (action === 'add' && lengthOf(Items) > maxLength) {
      const cause = `the list holds ${maxLength} characters: it has ${lengthOf(others)}, and these phrases have ${lengthOf(phrases)}`;
      throw new RefusalError(refusals.refused(cause));
    }
    const item = {
      Id: BigInt(groupId ?? campaign.id),
      NegativeKeywords: Items.length > 0 ? { Items } : null,
    };
    const call = { service, method: 'update', params: { [key]: [item] } };
    const isOnNetworks = (campaign.strategy?.Network.type ?? 'SERVING_OFF') !== 'SERVING_OFF';
    return {
      warnings: action === 'add' && isOnNetworks ? [say('yandex_negatives_on_networks')] : [],
      restsOn: [JSON.stringify(listed.toSorted())],
      send: (limits) => sendUpdate(live.reader.api, call, limits),
    };
  },

  async shows(live, change) {
    return showsChange(yandexDialect, await readList(live, change.groupId), change)
      ? {}
      : undefined;
  },
};
