import { type ReactElement, type ReactNode, useId } from 'react';

interface SegmentsProps<Value extends string> {
  readonly label: string;
  readonly value: Value;
  readonly options: readonly { readonly value: Value; readonly label: ReactNode }[];
  readonly onChange: (value: Value) => void;
}

/** One of a few choices, side by side. They are radio buttons, so arrow keys work. */
export function Segments<Value extends string>(props: SegmentsProps<Value>): ReactElement {
  const name = useId();
  return (
    <div
      role="radiogroup"
      aria-label={props.label}
      className="flex flex-wrap gap-0.5 rounded-lg bg-line/60 p-0.5"
    >
      {props.options.map(({ value, label }) => (
        <label
          key={value}
          className="relative flex min-h-9 flex-auto items-center justify-center gap-1.5 rounded-md border border-transparent px-1.5 text-[0.8125rem] font-medium whitespace-nowrap text-muted has-checked:border-line has-checked:bg-surface has-checked:text-ink has-checked:shadow-card has-focus-visible:outline-2 has-focus-visible:outline-brand sm:min-h-7 sm:px-2.5"
        >
          <input
            type="radio"
            name={name}
            // It belongs to no form, whose data would get a field of this made-up name.
            form=""
            className="absolute inset-0 cursor-pointer appearance-none outline-none"
            checked={value === props.value}
            onChange={() => props.onChange(value)}
          />
          {label}
        </label>
      ))}
    </div>
  );
}
