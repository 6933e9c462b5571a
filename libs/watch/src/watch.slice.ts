import { Map } from 'immutable';
import type { ApprovalEvent, GateState } from '#libs/gate';
import { HOUR_MS, type Recorded, type Slice } from '#libs/kernel';
import {
  type Cause,
  CAUSES,
  type Finding,
  type Subject,
  type WatchEvent,
  type WatchSettings,
} from './watch.events.js';

const FINDINGS_KEPT = 100;

export interface Found extends Finding {
  readonly id: string;
  readonly atMs: number;
  /** How its pause ended. */
  readonly pauseEnding?: Extract<ApprovalEvent, { type: 'ApprovalEnded' }>['data']['status'];
}

interface Gap {
  readonly cause: Cause;
  readonly sinceMs: number;
}

export interface WatchState {
  readonly settings: WatchSettings;
  /** Moves on with each check and each call for one, so that a check can be recorded only once. */
  readonly round: number;
  readonly dueAtMs: number;
  readonly checkedAtMs: number | null;
  /** By account id. */
  readonly unchecked: Map<string, Gap>;
  /** By `episodeKey`. */
  readonly episodes: Map<string, Found>;
  /** Newest first. */
  readonly recent: readonly Found[];
}

export interface WithWatch extends GateState {
  readonly watch: WatchState;
}

export const episodeKey = ({ kind, accountId, campaignId }: Subject): string =>
  `${accountId}/${kind}/${kind === 'spike' ? campaignId : ''}`;

type Seen = WatchEvent | ApprovalEvent;

function checked(
  state: WatchState,
  { data: { unchecked }, atMs }: Recorded<Extract<WatchEvent, { type: 'WatchChecked' }>>,
): WatchState {
  const gaps = CAUSES.flatMap((cause) =>
    (unchecked?.[cause] ?? []).map((id): [string, Gap] => [
      id,
      { cause, sinceMs: state.unchecked.get(id)?.sinceMs ?? atMs },
    ]),
  );
  return {
    ...state,
    round: state.round + 1,
    dueAtMs: atMs + HOUR_MS,
    checkedAtMs: atMs,
    unchecked: unchecked ? Map(gaps) : state.unchecked,
  };
}

function evolve(state: WatchState, event: Recorded<Seen>): WatchState {
  const { type, data, atMs } = event;
  switch (type) {
    case 'WatchSet': {
      const next = { ...state, settings: data, round: state.round + 1, dueAtMs: atMs };
      return data.enabled ? next : { ...next, checkedAtMs: null, unchecked: Map() };
    }
    case 'WatchCheckRequested':
      return { ...state, round: state.round + 1, dueAtMs: atMs };
    case 'WatchChecked':
      return checked(state, event);
    case 'WatchFound': {
      const found = { ...data, id: event.id, atMs };
      return {
        ...state,
        episodes: state.episodes.set(episodeKey(data), found),
        recent: [found, ...state.recent.slice(0, FINDINGS_KEPT - 1)],
      };
    }
    case 'WatchEpisodeEnded':
      return { ...state, episodes: state.episodes.delete(episodeKey(data)) };
    case 'ApprovalEnded': {
      // The watch's pauses have no fee, so an agent's write is passed over at once.
      if (data.posting || state.recent.length === 0) return state;
      const isOwn = ({ pauseId }: Found): boolean => pauseId === data.approvalId;
      if (!state.recent.some(isOwn) && !state.episodes.some(isOwn)) return state;
      const ended = (found: Found): Found =>
        isOwn(found) ? { ...found, pauseEnding: data.status } : found;
      return { ...state, episodes: state.episodes.map(ended), recent: state.recent.map(ended) };
    }
    default:
      return state;
  }
}

export const DEFAULT_SETTINGS: WatchSettings = {
  enabled: false,
  clientIds: null,
  spikeMultiple: 2,
  fundsDays: 2,
  minimums: [],
};

export const watchSlice: Slice<WatchState, Seen> = {
  name: 'watch',
  version: 1,
  initialState: {
    settings: DEFAULT_SETTINGS,
    round: 0,
    dueAtMs: 0,
    checkedAtMs: null,
    unchecked: Map(),
    episodes: Map(),
    recent: [],
  },
  evolve,
};
