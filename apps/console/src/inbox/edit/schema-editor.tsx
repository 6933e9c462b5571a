import { type ReactElement, type ReactNode, useState } from 'react';
import { readTypedAmount } from '#libs/typed-amount';
import { useCatalog } from '../../api/catalog';
import { api } from '../../api/client';
import { SelectField, TextArea, TextField } from '../../ui/field';
import { Loaded } from '../../ui/states';
import { type Property, propertiesOf } from '../../upstreams/upstream';
import { type EditorProps, subjectOf } from '../approval';
import { useEditWords } from './words';

interface ArgumentProps {
  readonly name: string;
  readonly property: Property;
  readonly value: unknown;
  readonly required: boolean;
  /** Null takes the argument away. */
  readonly onValue: (value: unknown) => void;
}

function readNumber(text: string): number | undefined {
  const [, sign, digits = ''] = /^\s*([-−]?)(.*)$/s.exec(text) ?? [];
  const read = readTypedAmount(digits);
  return read.kind === 'amount' ? Number(read.decimal) * (sign ? -1 : 1) : undefined;
}

function readJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function Argument({ name, property, value, required, onValue }: ArgumentProps): ReactElement {
  const words = useEditWords();
  const type = property.type ?? typeof value;
  const isText = type === 'string';
  const isNumber = type === 'number' || type === 'integer';
  const choices = property.enum ?? (type === 'boolean' ? [true, false] : undefined);
  const [text, setText] = useState(() => {
    if (value === undefined) return '';
    return isText && !choices ? (value as string) : JSON.stringify(value, null, choices ? 0 : 2);
  });
  const [error, setError] = useState('');

  function change({
    target,
  }: {
    target: HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;
  }): void {
    const typed = target.value;
    let read: unknown = null;
    if (typed !== '' && isText && !choices) read = typed;
    else if (typed !== '') read = isNumber && !choices ? readNumber(typed) : readJson(typed);
    const why = isNumber ? words.notANumber : words.notJson;
    target.setCustomValidity(read === undefined ? why : '');
    setError(read === undefined ? why : '');
    setText(typed);
    if (read !== undefined) onValue(read === null && value === undefined ? undefined : read);
  }

  // If an upstream wrote the description, a person has reviewed it.
  const field = {
    label: name,
    hint: property.description,
    required: required && value !== '',
    error,
    value: text,
    onChange: change,
  };
  if (choices) {
    return (
      <SelectField {...field}>
        <option value="">{words.notSet}</option>
        {choices.map((choice) => (
          <option key={JSON.stringify(choice)} value={JSON.stringify(choice)}>
            {typeof choice === 'string' ? choice : JSON.stringify(choice)}
          </option>
        ))}
      </SelectField>
    );
  }
  if (isNumber) return <TextField {...field} autoComplete="off" />;
  return (
    <TextArea
      {...field}
      rows={Math.min(text.split('\n').length + Math.floor(text.length / 70), 10)}
    />
  );
}

interface FormProps extends EditorProps {
  readonly inputSchema?: Record<string, unknown>;
  readonly hidden?: readonly string[];
}

function Arguments({ approval, onChange, inputSchema = {}, hidden = [] }: FormProps): ReactNode {
  const properties = propertiesOf({ inputSchema });
  const required = (inputSchema.required ?? []) as string[];
  return Object.keys({ ...properties, ...approval.args })
    .filter((name) => !hidden.includes(name))
    .map((name) => (
      <Argument
        key={name}
        name={name}
        property={properties[name] ?? {}}
        value={approval.args[name]}
        required={required.includes(name)}
        onValue={(value) => onChange({ [name]: value })}
      />
    ));
}

function UpstreamForm({ id, ...props }: EditorProps & { readonly id: string }): ReactElement {
  return (
    <Loaded query={api.useQuery('get', '/v1/upstreams/{id}', { params: { path: { id } } })}>
      {({ tools }) => {
        const tool = tools.find(({ publishedName }) => publishedName === props.approval.tool);
        return <Arguments {...props} inputSchema={tool?.inputSchema} />;
      }}
    </Loaded>
  );
}

function BuiltInForm(props: EditorProps): ReactElement {
  return (
    <Loaded query={useCatalog()}>
      {({ tools }) => {
        const tool = tools.find(({ name }) => name === props.approval.tool);
        const hidden = ['reason', 'idempotencyKey', ...Array.from(tool?.fixedArgs ?? [])];
        return <Arguments {...props} inputSchema={tool?.inputSchema} hidden={hidden} />;
      }}
    </Loaded>
  );
}

/** A form made from the tool's schema. Lists and objects are edited as JSON. */
export default function SchemaEditor(props: EditorProps): ReactElement {
  const upstream = subjectOf(props.approval.preview, 'upstream');
  return upstream ? <UpstreamForm {...props} id={upstream.id} /> : <BuiltInForm {...props} />;
}
