import type { ReactElement } from 'react';
import { Choice, SelectField, TextField } from '../ui/field';
import type { Channel, Topic } from './channel';
import { useWords } from './words';

type Preferences = Pick<Channel, 'name' | 'language' | 'topics'>;

export const preferencesIn = (form: FormData): Preferences => ({
  name: form.get('name') as string,
  language: (form.get('language') ?? 'en') as Channel['language'],
  topics: form.getAll('topics') as Topic[],
});

/** Without `topics`, all are ticked but decisions for people, who read them off the card. */
export function PreferenceFields(
  props: Pick<Channel, 'readers' | 'name' | 'language'> & { readonly topics?: readonly Topic[] },
): ReactElement {
  const words = useWords();
  const { name, language, topics } = props;
  const isForPeople = props.readers !== 'programs';
  return (
    <>
      <div className="flex flex-wrap gap-4 *:flex-1 *:basis-36">
        <TextField label={words.name} name="name" defaultValue={name} maxLength={100} required />
        {isForPeople && (
          <SelectField label={words.language} name="language" defaultValue={language}>
            <option value="en">English</option>
            <option value="ru">Русский</option>
          </SelectField>
        )}
      </div>
      <fieldset className="min-w-0">
        <legend className="mb-1 font-medium">{words.announce}</legend>
        <div className="grid gap-x-6 sm:grid-cols-2">
          {(Object.keys(words.topics) as Topic[]).map((topic) => (
            <Choice
              key={topic}
              name="topics"
              value={topic}
              label={words.topics[topic]}
              hint={words.topicHints[topic]}
              defaultChecked={topics?.includes(topic) ?? (topic !== 'decisions' || !isForPeople)}
            />
          ))}
        </div>
      </fieldset>
    </>
  );
}
