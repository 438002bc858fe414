// Estimates a filter's cost from its AST alone, so that an owner's total can be limited when a filter is saved.
import type { ASTNode } from '@marcbachmann/cel-js';
import { BASE_COST_LIMIT } from './cost.ts';
import { parsePattern } from './patterns.ts';
import { COMPREHENSIONS } from './type-check.ts';

const ASSUMED_LIST_LENGTH = 30;
/** The steps of each operation beyond its node, on strings of 100 characters. */
const OPERATION_STEPS: Record<string, number> = {
  '+': 25,
  contains: 25,
  lowerAscii: 15,
  upperAscii: 15,
  trim: 15,
  substring: 50,
  size: 25,
  int: 20,
  double: 20,
  string: 20,
  timestamp: 30,
  matches: 90,
};

function estimateLength(node: ASTNode): number {
  if (node.op === 'list' || node.op === 'map') return node.args.length;
  if (node.op === '+') return estimateLength(node.args[0]) + estimateLength(node.args[1]);
  if (node.op === '?:') return Math.max(estimateLength(node.args[1]), estimateLength(node.args[2]));
  return node.op === 'rcall' ? estimateLength(node.args[1]) : ASSUMED_LIST_LENGTH;
}

const sumSteps = (nodes: ASTNode[]): number => nodes.reduce((sum, node) => sum + estimateSteps(node), 0);

function estimateCallSteps(name: string, operands: ASTNode[]): number {
  const patternSize = name === 'matches' ? parsePattern(operands.at(-1)).programSize() : 0;
  return 2 + (OPERATION_STEPS[name] ?? 0) + patternSize + sumSteps(operands);
}

function estimateSteps(node: ASTNode): number {
  switch (node.op) {
    case 'value':
    case 'id':
      return 1;
    case '.':
    case '.?':
      return 1 + estimateSteps(node.args[0]);
    case '!_':
    case '-_':
      return 2 + estimateSteps(node.args);
    case 'map':
      return 80 * node.args.length + sumSteps(node.args.flat());
    case 'in':
      return estimateLength(node.args[1]) + estimateCallSteps(node.op, node.args);
    case 'call':
      return estimateCallSteps(...node.args);
    case 'rcall': {
      const [name, receiver, args] = node.args;
      if (!COMPREHENSIONS.includes(name)) return estimateCallSteps(name, [receiver, ...args]);
      return estimateSteps(receiver) + estimateLength(receiver) * sumSteps(args);
    }
    default:
      return estimateCallSteps(node.op, node.args);
  }
}

/** The estimate is capped at the cost limit of a small event, since evaluation stops there. */
export function estimateCost(ast: ASTNode): number {
  return Math.min(estimateSteps(ast), BASE_COST_LIMIT);
}
