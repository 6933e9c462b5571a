import { type Failure, invalid } from './failure.js';

const TOKEN = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[\w.]+|[!<>]=|\S/g;
const COMPARISONS = ['=', '!=', '<', '<=', '>', '>='] as const;
const ESCAPES: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t' };

export interface Condition {
  readonly field: string;
  readonly operator: (typeof COMPARISONS)[number] | 'IN' | 'NOT IN' | 'BETWEEN';
  readonly values: readonly string[];
}

interface Ordering {
  readonly field: string;
  readonly descending: boolean;
}

export interface Query {
  readonly fields: readonly string[];
  readonly resource: string;
  readonly conditions: readonly Condition[];
  readonly orderings: readonly Ordering[];
  readonly limit?: number;
}

export const queryError = (code: string, message: string): Failure =>
  invalid('queryError', code, message);

class Parser {
  private position = 0;

  constructor(private readonly tokens: readonly string[]) {}

  query(): Query {
    this.expect('SELECT', 'EXPECTED_SELECT');
    const fields = this.listOf(',', () => this.name());
    this.expect('FROM', 'EXPECTED_FROM');
    const resource = this.name();
    const conditions = this.accept('WHERE') ? this.listOf('AND', () => this.condition()) : [];
    const orderings = this.accept('ORDER') ? this.orderings() : [];
    const limit = this.accept('LIMIT') ? this.limit() : undefined;
    if (this.position < this.tokens.length) throw this.unexpected(this.next());
    return { fields, resource, conditions, orderings, limit };
  }

  private condition(): Condition {
    const field = this.name();
    const comparison = COMPARISONS.find((operator) => this.accept(operator));
    if (comparison) return { field, operator: comparison, values: [this.value()] };
    if (this.accept('BETWEEN')) {
      const low = this.value();
      this.expect('AND', 'BAD_OPERATOR');
      return { field, operator: 'BETWEEN', values: [low, this.value()] };
    }
    const operator = this.accept('NOT') ? 'NOT IN' : 'IN';
    this.expect('IN', 'BAD_OPERATOR');
    this.expect('(', 'EXPECTED_LIST');
    if (this.accept(')')) {
      throw queryError('PROHIBITED_EMPTY_LIST_IN_CONDITION', 'A list may not be empty.');
    }
    const values = this.listOf(',', () => this.value());
    this.expect(')', 'UNEXPECTED_INPUT');
    return { field, operator, values };
  }

  private orderings(): Ordering[] {
    this.expect('BY', 'EXPECTED_BY');
    return this.listOf(',', () => ({
      field: this.name(),
      descending: !this.accept('ASC') && this.accept('DESC'),
    }));
  }

  private limit(): number {
    const token = this.next();
    if (!/^\d+$/.test(token)) throw queryError('BAD_LIMIT_VALUE', `Invalid limit '${token}'.`);
    if (Number(token) < 1) throw queryError('LIMIT_VALUE_TOO_LOW', 'The limit must be 1 or more.');
    return Number(token);
  }

  private name(): string {
    const token = this.next();
    if (!/^[a-z][\w.]*$/.test(token)) throw this.unexpected(token);
    return token;
  }

  private value(): string {
    const token = this.next();
    if (/^[\w.]+$/.test(token)) return token;
    if (!/^['"]./s.test(token)) throw queryError('BAD_VALUE', `Invalid value ${token}.`);
    if (/[\r\n]/.test(token)) {
      throw queryError('PROHIBITED_NEWLINE_IN_STRING', 'A string may not hold a line break.');
    }
    return token
      .slice(1, -1)
      .replace(/\\(.)/g, (_, escaped: string) => ESCAPES[escaped] ?? escaped);
  }

  private listOf<Item>(separator: string, item: () => Item): Item[] {
    const items = [item()];
    while (this.accept(separator)) items.push(item());
    return items;
  }

  private accept(word: string): boolean {
    const matches = this.tokens[this.position]?.toUpperCase() === word;
    if (matches) this.position++;
    return matches;
  }

  private expect(word: string, errorCode: string): void {
    if (!this.accept(word)) throw queryError(errorCode, `Error in query: expected ${word}.`);
  }

  private next(): string {
    const token = this.tokens[this.position++];
    if (token === undefined) throw queryError('UNEXPECTED_END_OF_QUERY', 'The query ends early.');
    return token;
  }

  private unexpected(token: string): Failure {
    return queryError('UNEXPECTED_INPUT', `Error in query: unexpected input ${token}.`);
  }
}

export const parseQuery = (text: string): Query => new Parser(text.match(TOKEN) ?? []).query();
