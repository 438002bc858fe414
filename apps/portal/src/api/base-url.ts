/** The API's base URL: the parent of `portal/`. It includes the path prefix of a reverse proxy. */
export const BASE_URL = new URL('..', location.href).href.slice(0, -1);
