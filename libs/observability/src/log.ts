import { type DestinationStream, type Logger, pino } from 'pino';

/** Driver errors carry query parameters and row values, so only these fields are logged. */
function serializeError(error: unknown): object {
  if (!Error.isError(error)) return { message: String(error) };
  const { name, message, code, stack, cause } = error as NodeJS.ErrnoException;
  return { name, message, code, stack, cause: cause === undefined ? undefined : serializeError(cause) };
}

/** Structured logs: one JSON object per line. Pass an error as the field `err`. */
export class Log {
  private constructor(private readonly logger: Logger) {}

  static create(level: string, destination?: DestinationStream): Log {
    const options = {
      level,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label: string) => ({ level: label }) },
      serializers: { err: serializeError },
    };
    return new Log(pino(options, destination));
  }

  child(fields: object): Log {
    return new Log(this.logger.child(fields));
  }

  debug(message: string, fields: object = {}): void {
    this.logger.debug(fields, message);
  }

  info(message: string, fields: object = {}): void {
    this.logger.info(fields, message);
  }

  warn(message: string, fields: object = {}): void {
    this.logger.warn(fields, message);
  }

  error(message: string, fields: object = {}): void {
    this.logger.error(fields, message);
  }
}
