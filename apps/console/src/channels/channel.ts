import { BellRing, Database, Hash, type LucideIcon, Mail, Send, Webhook } from 'lucide-react';
import type { Schemas } from '../api/client';
import { useAll } from '../api/lists';

export type Channel = Schemas['Channel'];
export type Offer = Schemas['ChannelOffer'];
export type Topic = Channel['topics'][number];

export interface ChannelDialogProps {
  readonly channel: Channel;
  readonly onClose: () => void;
}

const ICONS: Record<string, LucideIcon> = {
  telegram: Send,
  slack: Hash,
  email: Mail,
  webhook: Webhook,
  redis: Database,
};

export const iconOf = (kind: string): LucideIcon => ICONS[kind] ?? BellRing;

export const pathOf = ({ id }: { id: string }): { params: { path: { id: string } } } => ({
  params: { path: { id } },
});

/** Gives nothing for someone who has left. */
export function useEmailOf(): (memberId: string) => string | undefined {
  const { data: members } = useAll('/v1/members');
  return (memberId) => members?.find(({ id }) => id === memberId)?.email ?? undefined;
}
