/** A validation error in a contract file. Its message names the file and the key. */
export class ContractError extends Error {
  override readonly name = 'ContractError';
  readonly file: string;
  readonly key: string | null;

  constructor(file: string, key: string | null, reason: string) {
    super(key === null ? `${file}: ${reason}` : `${file}: ${key}: ${reason}`);
    this.file = file;
    this.key = key;
  }
}

/** Thrown while a contract is compiled. The loader adds the file name and rethrows it as a ContractError. */
export class ContractKeyError extends Error {
  readonly key: string;

  constructor(key: string, reason: string) {
    super(reason);
    this.key = key;
  }
}
