import { type ReactElement, useState } from 'react';
import { useCatalog } from '../api/catalog';
import { api } from '../api/client';
import { type Limit, LimitField } from '../clients/limit-field';
import { useLanguage } from '../i18n/language';
import { Copyable } from '../ui/copyable';
import { Dialog } from '../ui/dialog';
import { DoneDialog } from '../ui/done-dialog';
import { FormDialog } from '../ui/form-dialog';
import { Loaded } from '../ui/states';
import { iconOf, type Offer } from './channel';
import { DestinationFields } from './destination-fields';
import { PreferenceFields, preferencesIn } from './preferences';
import { useSetupWords } from './setup-words';
import { useWords } from './words';

interface Closable {
  readonly onClose: () => void;
}

function KindDialog({
  onChoose,
  onClose,
}: Closable & { onChoose: (offer: Offer) => void }): ReactElement {
  const words = useWords();
  const language = useLanguage();
  const catalog = useCatalog();
  return (
    <Dialog title={words.add} onClose={onClose}>
      <div className="flex flex-col gap-2">
        <Loaded query={catalog}>
          {({ channels }) =>
            channels.map((offer) => {
              const Icon = iconOf(offer.kind);
              return (
                <button
                  key={offer.kind}
                  type="button"
                  className="flex items-center gap-3 rounded-lg border border-line-strong px-3 py-2.5 text-left transition-colors hover:bg-sunken"
                  onClick={() => onChoose(offer)}
                >
                  <Icon className="size-4 shrink-0 text-muted" />
                  <span className="min-w-0">
                    <span className="block font-medium">{offer.title[language]}</span>
                    <span className="block text-[0.8125rem] text-muted">
                      {offer.hint[language]}
                    </span>
                  </span>
                </button>
              );
            })
          }
        </Loaded>
      </div>
    </Dialog>
  );
}

interface HandoverProps extends Closable {
  readonly title: string;
  readonly description: string;
  readonly text: string;
}

/** Something that the person must copy elsewhere. */
export function HandoverDialog({ text, ...dialog }: HandoverProps): ReactElement {
  return (
    <DoneDialog {...dialog}>
      <Copyable text={text} label={dialog.title} />
    </DoneDialog>
  );
}

export function AddDialog({ onClose }: Closable): ReactElement {
  const words = useWords();
  const setup = useSetupWords();
  const language = useLanguage();
  const [offer, setOffer] = useState<Offer>();
  const [clientIds, setClientIds] = useState<Limit>(null);
  const add = api.useMutation('post', '/v1/channels', {
    onSuccess: ({ secret, channel }) => !secret && !channel.requestUrl && onClose(),
  });
  const { secret, channel } = add.data ?? {};
  if (secret) {
    return (
      <HandoverDialog
        title={setup.secret}
        description={setup.secretHint}
        text={secret}
        onClose={onClose}
      />
    );
  }
  if (channel?.requestUrl) {
    return (
      <HandoverDialog
        title="Request URL"
        description={setup.requestUrlHint}
        text={channel.requestUrl}
        onClose={onClose}
      />
    );
  }
  if (!offer) return <KindDialog onChoose={setOffer} onClose={onClose} />;
  const { kind, readers } = offer;

  function submit(_text: unknown, form: FormData): void {
    const memberIds = kind === 'email' ? form.getAll('memberIds') : undefined;
    const body = {
      ...Object.fromEntries(form),
      kind,
      memberIds,
      clientIds,
      ...preferencesIn(form),
    };
    add.mutate({ body: body as NonNullable<typeof add.variables>['body'] });
  }
  return (
    <FormDialog
      isWide
      title={offer.title[language]}
      description={offer.hint[language]}
      submitLabel={words.add}
      mutation={add}
      onSubmit={submit}
      onClose={onClose}
    >
      <DestinationFields {...offer} />
      <PreferenceFields readers={readers} name={offer.title[language]} language={language} />
      <LimitField of="channel" value={clientIds} onChange={setClientIds} />
    </FormDialog>
  );
}
