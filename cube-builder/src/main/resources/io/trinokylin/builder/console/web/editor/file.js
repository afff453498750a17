// A model file that is being edited. Its text is the only state, so comments survive what the forms change.
import { isMap, isScalar, isSeq, LineCounter, parseDocument, visit } from '../lib/yaml/browser/index.js';
import { Collection } from '../lib/yaml/browser/dist/nodes/Collection.js';

// A list stays on its line, so that a diff shows only what was edited.
Collection.maxFlowStringSingleLineLength = Infinity;

/** In a model file, a single value counts as a list of one. */
export const asList = (value) => (Array.isArray(value) ? value : value ? [value] : []);

export class ModelFile {
  #document;
  #lines;

  constructor(text, changed) {
    this.changed = () => {};
    this.setText(text);
    this.changed = changed;
  }

  setText(text) {
    this.text = text;
    this.#lines = new LineCounter();
    this.#document = parseDocument(text, { schema: 'failsafe', lineCounter: this.#lines });
    // The server ignores the letter case of keys.
    visit(this.#document, { Pair: (_, { key }) => void (isScalar(key) && (key.value = String(key.value).toLowerCase())) });
    this.readable = this.#document.errors.length === 0 && isMap(this.#document.contents);
    this.values = this.readable ? this.#document.toJS() : {};
    this.changed();
  }

  get(keys) {
    return keys.reduce((value, key) => value?.[key], this.values);
  }

  list(keys) {
    return asList(this.get(keys));
  }

  /** Sets a value. An empty text or list removes its key. */
  set(keys, value) {
    if (value.length === 0 && typeof keys.at(-1) === 'string') {
      this.#document.hasIn(keys) && this.#document.deleteIn(keys);
    } else {
      this.#prepare(keys);
      this.#document.setIn(keys, typeof value === 'string' ? value : this.#node(value));
    }
    this.#write();
  }

  append(keys, value) {
    if (!isSeq(this.#document.getIn(keys, true))) {
      return this.set(keys, [...this.list(keys), value]);
    }
    this.#document.addIn(keys, this.#node(value));
    this.#write();
  }

  removeAt(keys, index) {
    if (this.list(keys).length === 1) {
      return this.set(keys, []);
    }
    this.#document.deleteIn([...keys, index]);
    this.#write();
  }

  /** Returns the keys that lead to a line, as far as they are certain. */
  keysAt(line) {
    const keys = [];
    const lineOf = (item) => this.#lines.linePos((item.key ?? item).range?.[0] ?? 0).line;
    for (let node = this.#document.contents; isMap(node) || isSeq(node); ) {
      const item = node.items.findLast((one) => lineOf(one) <= line);
      if (!item || (node.flow && node.items.length > 1)) {
        break;
      }
      keys.push(isMap(node) ? item.key.value : node.items.indexOf(item));
      node = isMap(node) ? item.value : item;
    }
    return keys;
  }

  /** Makes room for a key: drops an empty value on the way to it, and keeps the cubes last. */
  #prepare(keys) {
    const parent = keys.slice(0, -1);
    if (parent.length && this.get(parent) === '') {
      this.#document.deleteIn(parent);
    }
    const { items } = this.#document.contents;
    const cubes = items.findIndex((item) => item.key.value === 'cubes');
    if (cubes >= 0 && !this.#document.has(keys[0])) {
      items.splice(cubes, 0, this.#document.createPair(keys[0], {}));
    }
  }

  #node(value) {
    const node = this.#document.createNode(value);
    visit(node, { Seq: (_, list) => void (list.flow = list.items.every(isScalar)) });
    return node;
  }

  #write() {
    this.setText(this.#document.toString({ lineWidth: 0, flowCollectionPadding: false }));
  }
}
