/** SQL text with named parameters, written `@name`. `name` identifies the prepared statement. */
export interface Statement {
  name: string;
  text: string;
}

/** A statement's values by parameter name. Other properties are ignored, and undefined is sent as NULL. */
export type StatementParameters = object;

interface CompiledStatement {
  /** With positional parameters. */
  text: string;
  parameterNames: string[];
}

/** The first three alternatives skip string literals, quoted identifiers and comments. */
const TOKEN = /'[^']*'|"[^"]*"|--.*|@([A-Za-z]\w*)/g;

const compiledStatements = new WeakMap<Statement, CompiledStatement>();

function compileStatement({ text }: Statement): CompiledStatement {
  const parameterNames: string[] = [];
  const positionalText = text.replaceAll(TOKEN, (token, parameterName: string | undefined) => {
    if (parameterName === undefined) return token;
    if (!parameterNames.includes(parameterName)) parameterNames.push(parameterName);
    return `$${parameterNames.indexOf(parameterName) + 1}`;
  });
  return { text: positionalText, parameterNames };
}

/** Returns the driver's positional form. A statement is compiled on its first use. */
export function bindStatement(
  statement: Statement,
  parameters: StatementParameters = {},
): { text: string; values: unknown[] } {
  let compiled = compiledStatements.get(statement);
  if (!compiled) compiledStatements.set(statement, (compiled = compileStatement(statement)));
  const values = compiled.parameterNames.map((parameterName) => {
    if (parameterName in parameters) return (parameters as Record<string, unknown>)[parameterName];
    throw new TypeError(`Statement ${statement.name} has no value for parameter @${parameterName}`);
  });
  return { text: compiled.text, values };
}
