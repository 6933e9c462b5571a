import { readFileSync } from 'node:fs';
import { XMLParser } from 'fast-xml-parser';
import { parse } from 'lossless-json';

const SHARED = ['general.xsd', 'generalclients.xsd', 'adextensiontypes.xsd'];
const REPEATED = ['element', 'complexType', 'simpleType', 'enumeration'];

const isLong = (value) => typeof value === 'bigint';
const BUILT_IN = {
  string: (value) => typeof value === 'string',
  long: isLong,
  int: isLong,
  decimal: (value) => isLong(value) || typeof value === 'number',
};

const parser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: '',
  removeNSPrefix: true,
  isArray: (name, _path, _isLeaf, isAttribute) => !isAttribute && REPEATED.includes(name),
});

const byName = (nodes = []) => nodes.map((node) => [node.name, node] as const);

/** One service's WSDL, as a check of its JSON form. */
export class Wsdl {
  private readonly own: Map<string, object>;
  private readonly shared: Map<string, object>;

  constructor(folder: URL, service: string) {
    const read = (file: string) => parser.parse(readFileSync(new URL(file, folder), 'utf8'));
    const typesIn = (schema) => [...byName(schema.complexType), ...byName(schema.simpleType)];
    const { schema } = read(`${service}.wsdl`).definitions.types;
    const messages = schema.element.map(({ name, complexType }) => [name, complexType?.[0]]);
    this.own = new Map([...typesIn(schema), ...messages.filter(([, type]) => type)]);
    this.shared = new Map(SHARED.flatMap((file) => typesIn(read(file).schema)));
  }

  /** What is wrong with the member `key` of a JSON text, taken as a message such as `GetRequest`. */
  problems(message: string, json: string, key: string): string[] {
    const body = parse(json, null, (digits) =>
      /^-?\d+$/.test(digits) ? BigInt(digits) : Number(digits),
    );
    return this.check(`ns:${message}`, body[key], message);
  }

  private typeOf(reference: string) {
    const [prefix, name] = reference.split(':');
    const type = (prefix === 'ns' && this.own.get(name)) || this.shared.get(name);
    if (!type) throw new Error(`The schema has no ${reference}`);
    return type;
  }

  private fieldsOf(type) {
    const extension = type.complexContent?.extension;
    const inherited = extension ? this.fieldsOf(this.typeOf(extension.base)) : [];
    return [...inherited, ...((extension ?? type).sequence?.element ?? [])];
  }

  private check(reference: string, value, path: string): string[] {
    if (reference.startsWith('xsd:')) {
      return BUILT_IN[reference.slice(4)](value) ? [] : [`${path}: not ${reference}`];
    }
    const type = this.typeOf(reference);
    if (type.restriction) {
      const isListed = type.restriction.enumeration.some((each) => each.value === value);
      return isListed ? [] : [`${path}: ${value} is not in ${type.name}`];
    }
    if (typeof value !== 'object' || value === null || Array.isArray(value))
      return [`${path}: not an object`];
    const fields = this.fieldsOf(type);
    const unknown = Object.keys(value).filter((key) => !fields.some(({ name }) => name === key));
    return [
      ...unknown.map((key) => `${path}.${key}: unknown`),
      ...fields.flatMap((field) =>
        this.checkField(field, value[field.name], `${path}.${field.name}`),
      ),
    ];
  }

  private checkField({ type, minOccurs, maxOccurs, nillable }, value, path: string): string[] {
    if (value === undefined) return minOccurs === '0' ? [] : [`${path}: missing`];
    if (value === null) return nillable === 'true' ? [] : [`${path}: null`];
    if (maxOccurs !== 'unbounded') return this.check(type, value, path);
    if (!Array.isArray(value)) return [`${path}: not an array`];
    if (value.length === 0 && minOccurs !== '0') return [`${path}: empty`];
    return value.flatMap((item) => this.check(type, item, path));
  }
}
