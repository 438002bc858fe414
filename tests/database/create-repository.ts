import { Database } from '#lib/database';

/** Constructs a repository and its dependencies on `database`, which may be a wrapper, without a Nest application. */
export function createRepository<Repository>(
  type: new (...dependencies: never[]) => Repository,
  database: object,
): Repository {
  const dependencyTypes = Reflect.getMetadata('design:paramtypes', type) ?? [];
  const dependencies = dependencyTypes.map((dependency) =>
    dependency === Database ? database : createRepository(dependency, database),
  );
  return Reflect.construct(type, dependencies);
}
