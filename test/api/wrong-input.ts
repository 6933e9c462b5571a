const DEEP = '<deep>';
const NESTED = `${'['.repeat(20_000)}${']'.repeat(20_000)}`;

export interface WrongInput {
  what: string;
  /** What the refusal must name. */
  field: string;
  input: unknown;
}

/** `JSON.stringify` cannot write nesting this deep, so it is put in afterwards. */
export const toJson = (value: unknown) => JSON.stringify(value).replace(`"${DEEP}"`, NESTED);

const typesOf = (schema): string[] => [schema.type].flat();

const isNullable = (schema) => [schema, ...(schema.anyOf ?? [])].flatMap(typesOf).includes('null');

function wrongValues(schema, isRequired: boolean) {
  const takes = (type: string) => typesOf(schema).includes(type);
  const takesAnyText = takes('string') && !schema.enum && !schema.pattern;
  const takesObject = [schema, ...(schema.anyOf ?? [])].flatMap(typesOf).includes('object');
  return Object.entries({
    'a negative fraction': -1.5,
    'a vast number': 1e300,
    'a list of lists': [[]],
    'huge text': 'x'.repeat(100_000),
    NUL: 'some\0text',
    'a lone surrogate': 'some\ud800text',
    'deep nesting': DEEP,
    ...(isRequired && { nothing: undefined }),
    ...(isRequired && !isNullable(schema) && { null: null }),
    ...(!takes('boolean') && { true: true }),
    ...(!takesObject && { 'an object': { a: 1 } }),
    ...(!takesAnyText && { text: 'no sense?', 'empty text': '' }),
    ...('minimum' in schema && { 'too little': schema.minimum - 1 }),
    ...('maximum' in schema && { 'too much': schema.maximum + 1 }),
    ...('maxLength' in schema && { 'too long': 'x'.repeat(schema.maxLength + 1) }),
    ...(schema.minItems > 0 && { 'no items': [] }),
  });
}

/** Spoils a good input in every way that its JSON Schema suggests, one field at a time. */
export function* wrongInputs(schema, good: object = {}, prefix = ''): Iterable<WrongInput> {
  if (schema.additionalProperties === false) {
    yield { what: 'an unknown field', field: 'dryRun', input: { ...good, dryRun: true } };
  }
  for (const [name, property] of Object.entries(schema.properties ?? {})) {
    for (const [what, value] of wrongValues(property, schema.required?.includes(name))) {
      yield { what, field: prefix + name, input: { ...good, [name]: value } };
    }
    if (!property.items?.properties) continue;
    for (const wrong of wrongInputs(property.items, good[name]?.[0], `${prefix}${name}.0.`)) {
      yield { ...wrong, input: { ...good, [name]: [wrong.input] } };
    }
  }
}

export const operationsOf = ({ paths }) =>
  Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      ...operation,
      path,
      method: method.toUpperCase(),
      name: `${method.toUpperCase()} ${path}`,
    })),
  );
