import type { ASTNode } from '@marcbachmann/cel-js';
import { ARITHMETIC } from './arithmetic.ts';
import { COMPARISONS } from './comparisons.ts';
import { createQuantifier, createSelection, type Evaluator, toConditionError } from './comprehensions.ts';
import { CONVERSIONS } from './conversions.ts';
import { chargeCost, resetCostLimit } from './cost.ts';
import { INPUT_VARIABLES, parser } from './environment.ts';
import type { PatternSet } from './patterns.ts';
import { STRING_FUNCTIONS } from './string-functions.ts';
import { COMPREHENSIONS, getIterationVariable } from './type-check.ts';
import {
  EvaluationError,
  getTypeName,
  isMap,
  type Operation,
  toNumeric,
  toPropertyKey,
  TYPED_KEYS,
} from './values.ts';

const OPERATIONS = { ...COMPARISONS, ...ARITHMETIC, ...STRING_FUNCTIONS, ...CONVERSIONS };
const STEPS_PER_TYPE_ERROR = 4;
/** The cost of constructing a list or a map entry, in addition to its elements. */
const STEPS_PER_LIST = 8;
const STEPS_PER_ENTRY = 80;
const NO_SUCH_ELEMENT = new EvaluationError('No such key or index');
const NOT_A_STRING = new EvaluationError('matches() requires a string');
const INVALID_MAP_KEY = new EvaluationError('a map key must be a string, an integer or a bool');
const DUPLICATE_MAP_KEY = new EvaluationError('a map literal has a duplicate key');

/** Compiles one type-checked AST into nested closures. */
export class Compiler {
  readonly #patterns: PatternSet;
  readonly #variables = [...INPUT_VARIABLES];
  /** The fixed cost of the nodes compiled so far, from which a comprehension derives its cost for each item. */
  #steps = 0;

  constructor(patterns: PatternSet) {
    this.#patterns = patterns;
  }

  compile(node: ASTNode): Evaluator {
    this.#steps++;
    switch (node.op) {
      case 'value':
        return createConstant(getLiteralValue(node));
      case 'id': {
        const variableIndex = this.#variables.lastIndexOf(node.args);
        return (variables) => variables[variableIndex];
      }
      case '.':
        return createFieldAccess(this.compile(node.args[0]), node.args[1]);
      case '[]':
        return this.#compileOperation(getElement, node.args);
      case 'list':
        if (node.args.every(({ op }) => op === 'value'))
          return createConstant(node.args.map(getLiteralValue));
        return this.#compileList(node.args);
      case 'map':
        return this.#compileMap(node.args);
      case '!_':
        return this.#compileOperation(
          (a) => (typeof a === 'boolean' ? !a : toConditionError(a)),
          [node.args],
        );
      case '-_':
        return this.#compileOperation(getOperation(node.op), [node.args]);
      case '?:':
        return createConditional(
          this.compile(node.args[0]),
          this.compile(node.args[1]),
          this.compile(node.args[2]),
        );
      case '&&':
      case '||':
        return createLogicalOperator(
          this.compile(node.args[0]),
          this.compile(node.args[1]),
          node.op === '||',
        );
      case 'call':
        return this.#compileCall(node.args[0], null, node.args[1]);
      case 'rcall':
        return this.#compileCall(...node.args);
      default:
        return this.#compileOperation(getOperation(node.op), node.args as ASTNode[]);
    }
  }

  /** The first operand that evaluates to an error becomes the result. */
  #compileOperation(operate: Operation, operands: ASTNode[]): Evaluator {
    const [first, second, third] = operands.map((operand) => this.compile(operand));
    this.#steps++;
    return (variables) => {
      const a = first!(variables);
      if (a instanceof EvaluationError) return a;
      const b = second?.(variables);
      if (b instanceof EvaluationError) return b;
      const c = third?.(variables);
      return c instanceof EvaluationError ? c : operate(a, b, c);
    };
  }

  #compileList(nodes: ASTNode[]): Evaluator {
    const elements = nodes.map((node) => this.compile(node));
    this.#steps += STEPS_PER_LIST + elements.length;
    return (variables) => {
      const items = elements.map((element) => element(variables));
      return items.find((item) => item instanceof EvaluationError) ?? items;
    };
  }

  #compileMap(entries: [ASTNode, ASTNode][]): Evaluator {
    const pairs = this.#compileList(entries.flat());
    this.#steps += STEPS_PER_ENTRY * entries.length;
    return (variables) => {
      const items = pairs(variables);
      if (!Array.isArray(items)) return items;
      const keys = entries.map((_, index) => items[2 * index] as unknown);
      const names = keys.map((key) => (typeof key === 'number' && key % 1 !== 0 ? null : toPropertyKey(key)));
      if (names.includes(null)) return INVALID_MAP_KEY;
      if (new Set(names).size < names.length) return DUPLICATE_MAP_KEY;
      const map = Object.fromEntries(names.map((name, index) => [name, items[2 * index + 1]])) as object;
      return Object.assign(map, { [TYPED_KEYS]: keys });
    };
  }

  #compileCall(name: string, receiver: ASTNode | null, args: ASTNode[]): Evaluator {
    if (receiver && COMPREHENSIONS.includes(name)) return this.#compileComprehension(name, receiver, args);
    const operands = receiver ? [receiver, ...args] : args;
    if (name === 'has') {
      const [object, key] = args[0]!.args as [ASTNode, string];
      return this.#compileOperation((a) => isMap(a) && Object.hasOwn(a, key), [object]);
    }
    if (name === 'matches') {
      const search = this.#patterns.compilePattern(args.at(-1));
      return this.#compileOperation(
        (text) => (typeof text === 'string' ? search(text) : NOT_A_STRING),
        [operands[0]!],
      );
    }
    const call = this.#compileOperation(getOperation(name), operands);
    if (operands.some(({ op }) => op !== 'value')) return call;
    // Folds a constant call such as `timestamp("…")`, so that a comprehension is not charged for it on each item.
    resetCostLimit(0);
    return createConstant(call([]));
  }

  #compileComprehension(name: string, receiver: ASTNode, args: ASTNode[]): Evaluator {
    const range = this.compile(receiver);
    const stepsBefore = this.#steps;
    const variableIndex = this.#variables.push(getIterationVariable(name, args)) - 1;
    const body = args.slice(1).map((node) => this.compile(node));
    this.#variables.pop();
    const stepsPerItem = this.#steps - stepsBefore + 1;
    this.#steps += STEPS_PER_LIST;

    const transform: Evaluator = name === 'map' ? body.pop()! : (variables) => variables[variableIndex];
    const comprehension = { range, variableIndex, stepsPerItem, condition: body[0] ?? createConstant(true) };
    if (name === 'all' || name === 'exists') return createQuantifier(comprehension, name === 'exists');
    const select = createSelection(comprehension, transform);
    if (name !== 'exists_one') return select;
    return (variables) => {
      const selected = select(variables);
      return Array.isArray(selected) ? selected.length === 1 : selected;
    };
  }
}

function getOperation(name: string): Operation {
  const operate = OPERATIONS[name]!;
  const label = name.replace('_', '');
  return (first, second, third) => {
    const result = operate(first, second, third);
    if (result !== undefined) return result;
    chargeCost(STEPS_PER_TYPE_ERROR);
    const types =
      second === undefined ? getTypeName(first) : `${getTypeName(first)} and ${getTypeName(second)}`;
    return new EvaluationError(`no such overload: ${label} on ${types}`);
  };
}

function getLiteralValue(node: ASTNode): unknown {
  if (!ArrayBuffer.isView(node.args)) return node.args;
  // cel-js truncates a non-ASCII character in a bytes literal, where CEL encodes it as UTF-8.
  return parser.parse(Buffer.from(node.input.slice(node.start, node.end)).toString('latin1')).ast.args;
}

function createConstant(value: unknown): Evaluator {
  return () => value;
}

function createFieldAccess(object: Evaluator, name: string): Evaluator {
  const noSuchKey = new EvaluationError(`No such key: ${name}`);
  return (variables) => {
    const value = object(variables);
    if (value instanceof EvaluationError) return value;
    return isMap(value) && Object.hasOwn(value, name) ? value[name] : noSuchKey;
  };
}

function getElement(collection: unknown, index: unknown): unknown {
  const key = toPropertyKey(index);
  const isIndexable = Array.isArray(collection) ? toNumeric(index) !== undefined : isMap(collection);
  const found = isIndexable && key !== null && Object.hasOwn(collection as object, key);
  return found ? (collection as Record<string, unknown>)[key] : NO_SUCH_ELEMENT;
}

function createConditional(condition: Evaluator, ifTrue: Evaluator, ifFalse: Evaluator): Evaluator {
  return (variables) => {
    const result = condition(variables);
    if (typeof result !== 'boolean') return toConditionError(result);
    return result ? ifTrue(variables) : ifFalse(variables);
  };
}

/** `||` short-circuits on true and `&&` on false, even if the other operand evaluates to an error. */
function createLogicalOperator(first: Evaluator, second: Evaluator, shortCircuitValue: boolean): Evaluator {
  return (variables) => {
    const a = first(variables);
    if (a === shortCircuitValue) return a;
    const b = second(variables);
    if (b === shortCircuitValue) return b;
    if (a !== !shortCircuitValue) return toConditionError(a);
    return b === !shortCircuitValue ? b : toConditionError(b);
  };
}
