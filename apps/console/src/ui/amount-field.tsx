import { type ReactElement, useEffect, useEffectEvent, useState } from 'react';
import { readTypedAmount, type TypedAmount } from '#libs/typed-amount';
import { useFormat } from '../i18n/format';
import { defineWords } from '../i18n/words';
import { type Labelled, TextField } from './field';

type Ambiguous = Extract<TypedAmount, { kind: 'ambiguous' }>;

const useWords = defineWords({
  en: {
    ambiguous: ({ text, thousands, fraction }: Ambiguous): string =>
      `“${text}” is ambiguous: the mark could separate thousands or decimals. Write ${thousands} or ${fraction}.`,
    unreadable: 'Write the amount in digits only, such as 1500.50.',
  },
  ru: {
    ambiguous: ({ text, thousands, fraction }) =>
      `«${text}» читается двояко: знак может отделять тысячи или дробную часть. Напишите ${thousands} или ${fraction.replace('.', ',')}.`,
    unreadable: 'Напишите сумму цифрами, например 1500,50.',
  },
});

interface AmountFieldProps extends Labelled {
  /** A plain decimal. */
  readonly defaultValue?: string;
  /** With one, the field shows how it read what was typed. */
  readonly currency?: string;
  readonly placeholder?: string;
  readonly required?: boolean;
  readonly autoFocus?: boolean;
  /** Gets a plain decimal, or undefined while the field is empty or cannot be read. */
  readonly onAmount: (amount: string | undefined, isEmpty: boolean) => void;
}

/** Takes an amount as people type it. Its form cannot be sent while it cannot be read. */
export function AmountField(props: AmountFieldProps): ReactElement {
  const { defaultValue = '', currency, onAmount, error, hint, ...rest } = props;
  const words = useWords();
  const format = useFormat();
  const [text, setText] = useState(() => {
    // A stored 1.255 must not come back as ambiguous.
    const read = readTypedAmount(defaultValue);
    return read.kind === 'ambiguous' ? read.fraction : defaultValue;
  });
  const [isTyping, setTyping] = useState(false);

  const read = readTypedAmount(text, currency);
  const isWrong = read.kind !== 'amount' && text.trim() !== '';
  // The browser takes spaces for a value.
  const isBlank = rest.required && text !== '' && text.trim() === '';
  const why = read.kind === 'ambiguous' ? words.ambiguous(read) : words.unreadable;
  const understood =
    currency && read.kind === 'amount' && format.money({ amount: read.decimal, currency });

  function report(typed: string): void {
    const amount = readTypedAmount(typed, currency);
    onAmount(amount.kind === 'amount' ? amount.decimal : undefined, typed.trim() === '');
  }
  // "100 €" becomes an amount once the form's currency is changed to euros.
  const readAgain = useEffectEvent(() => {
    if (text !== '' && readTypedAmount(text).kind === 'unreadable') report(text);
  });
  useEffect(() => readAgain(), [currency]);

  return (
    <TextField
      {...rest}
      ref={(input) => input?.setCustomValidity(isWrong || isBlank ? why : '')}
      inputMode="decimal"
      autoComplete="off"
      value={text}
      hint={hint ?? understood}
      // "1,500" is on the way to "1,500.50".
      error={isWrong && !isTyping ? why : error}
      onBlur={() => setTyping(false)}
      onInvalid={(event) => {
        if (!isWrong) return;
        event.preventDefault();
        setTyping(false);
        event.currentTarget.focus();
      }}
      onChange={({ target: { value } }) => {
        setText(value);
        setTyping(true);
        report(value);
      }}
    />
  );
}
