// The tables of a model file, and how its SQL names their columns.
import { api, path } from '../client.js';
import { remote } from '../view.js';

const PART = String.raw`"(?:[^"]|"")+"|[^\s".=<>()]+`;
const COLUMN = new RegExp(`(?:(${PART})\\.)?(${PART})`);
const RESERVED = /^(order|group|table|select|from|where|end|left|right|values|case|in|on|by|as|to|join|when|then|with)$/;

const unquote = (part) => part?.replace(/^"(.*)"$/, (_, inner) => inner.replaceAll('""', '"')).toLowerCase();

export const quote = (name) => (/^[a-z_]\w*$/.test(name) && !RESERVED.test(name) ? name : `"${name.replaceAll('"', '""')}"`);

export const lastName = (table) => unquote(String(table).match(COLUMN)?.[2]) ?? '';

export class Tables {
  #columns = new Map();

  constructor(file) {
    this.file = file;
  }

  /** Returns the fact table and the lookups. Each has the position of its join, which is -1 for the fact table. */
  all() {
    const { fact, alias } = this.file.values;
    return [{ table: fact, alias }, ...this.file.list(['joins'])]
      .map((entry, index) => ({ ...entry, join: index - 1 }))
      .filter(({ table }) => typeof table === 'string' && table)
      .map((entry) => ({ ...entry, alias: String(entry.alias || lastName(entry.table)).toLowerCase(), columns: this.#load(entry.table) }));
  }

  #load(table) {
    if (!this.#columns.has(table)) {
      this.#columns.set(table, remote(() => api('GET', path`tables/columns?table=${table}`)));
    }
    return this.#columns.get(table);
  }

  #having(name) {
    return this.all().filter(({ columns }) => columns.value?.some((column) => column.name === name));
  }

  /** Returns a column's name, with its table's alias only where that is needed. */
  name(alias, column, spell = (part) => part) {
    return this.#having(column).length > 1 ? `${spell(alias)}.${spell(column)}` : spell(column);
  }

  /** Returns the alias and the name of the column that some text starts with. */
  resolve(text) {
    const [, alias, name] = String(text).match(COLUMN) ?? [];
    return { alias: unquote(alias) ?? this.#having(unquote(name))[0]?.alias, name: unquote(name) };
  }

  /** Returns the pairs of columns that a lookup's condition compares, the lookup's own second. */
  keys({ alias, condition }) {
    return String(condition ?? '')
      .split(/\s+AND\s+/i)
      .map((term) => term.split(/[<>=]+/).map((side) => this.resolve(side)))
      .filter((sides) => sides.length === 2)
      .map((sides) => (sides[0].alias === alias ? sides.reverse() : sides));
  }
}
