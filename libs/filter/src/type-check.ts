import type { ASTNode } from '@marcbachmann/cel-js';
import { typeChecker, INPUT_VARIABLES, toCheckerName } from './environment.ts';
import { FilterError } from './limits.ts';
import { getErrorSummary } from './values.ts';

export const COMPREHENSIONS = ['all', 'exists', 'exists_one', 'filter', 'map'];
/** Each takes linear time at most, and returns a result that is not much larger than its arguments. */
const FUNCTIONS = [
  ...COMPREHENSIONS,
  'has',
  'size',
  'contains',
  'startsWith',
  'endsWith',
  'matches',
  'lowerAscii',
  'upperAscii',
  'trim',
  'substring',
  'int',
  'double',
  'string',
  'bool',
  'timestamp',
];

/** Throws FilterError for an unknown name or function, and for operand types that have no overload. */
export function checkTypes(ast: ASTNode): void {
  const { valid, type, error } = typeChecker.check(formatForChecker(ast, INPUT_VARIABLES));
  if (!valid) throw new FilterError(getErrorSummary(error));
  if (type !== 'bool' && type !== 'dyn') {
    throw new FilterError(`a filter must evaluate to true or false, but its type is ${type}`);
  }
}

/** Serializes the AST, with the type checker's names for its variables. */
function formatForChecker(node: ASTNode, variables: readonly string[]): string {
  const format = (child: ASTNode) => formatForChecker(child, variables);
  switch (node.op) {
    case 'value':
      return node.input.slice(node.start, node.end);
    case 'id':
      if (variables.includes(node.args)) return toCheckerName(node.args);
      throw new FilterError(`${node.args} is unknown; a filter can use type, tenant and data`);
    case '.':
      return `${format(node.args[0])}.${node.args[1]}`;
    case '[]':
      return `${format(node.args[0])}[${format(node.args[1])}]`;
    case '.?':
    case '[?]':
      throw new FilterError('optional fields are not available; use has()');
    case 'list':
      return `[${node.args.map(format).join()}]`;
    case 'map':
      return `{${node.args.map((entry) => entry.map(format).join(':')).join()}}`;
    case '!_':
    case '-_':
      return `(${node.op[0]}${format(node.args)})`;
    case '?:':
      return `(${format(node.args[0])} ? ${format(node.args[1])} : ${format(node.args[2])})`;
    case 'call':
      return `${requireAvailable(node.args[0])}(${node.args[1].map(format).join()})`;
    case 'rcall': {
      const [, receiver, args] = node.args;
      const name = requireAvailable(node.args[0]);
      const innerVariables = COMPREHENSIONS.includes(name)
        ? [...variables, getIterationVariable(name, args)]
        : variables;
      return `${format(receiver)}.${name}(${args.map((arg) => formatForChecker(arg, innerVariables)).join()})`;
    }
    default:
      return `(${format(node.args[0])} ${node.op} ${format(node.args[1])})`;
  }
}

function requireAvailable(name: string): string {
  if (FUNCTIONS.includes(name)) return name;
  throw new FilterError(`${name}() is not available; a filter can use ${FUNCTIONS.join(', ')}`);
}

export function getIterationVariable(name: string, [variable]: ASTNode[]): string {
  if (variable?.op === 'id') return variable.args;
  throw new FilterError(`${name}() requires a variable name as its first argument, as in ${name}(x, x > 1)`);
}
