// The URL fragment contains either a link's token, which is removed immediately, or a page path.
import { useSyncExternalStore } from 'react';
import { flushSync } from 'react-dom';

export type Path = readonly string[];

interface Session {
  token: string | null;
  /** The link's `theme` parameter, set by the embedding page. */
  theme: 'light' | 'dark' | null;
}

/** Includes the pathname, so that installations under different prefixes of one origin don't share tokens. */
const STORAGE_KEY = `aviso-visit:${location.pathname}`;
const EMPTY_SESSION: Session = { token: null, theme: null };
const listeners = new Set<() => void>();

// `sessionStorage` throws in an iframe if third-party storage is blocked.
// The iframe's URL then supplies the token on each load.
function loadSession(): Session {
  try {
    return (JSON.parse(sessionStorage.getItem(STORAGE_KEY)!) as Session | null) ?? EMPTY_SESSION;
  } catch {
    return EMPTY_SESSION;
  }
}

let session = loadSession();

function saveSession(nextSession: Session): void {
  session = nextSession;
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify(nextSession));
  } catch {
    // Storage is blocked, so the session is held in memory only.
  }
}

function consumeLinkParams(): void {
  // Escape `+`, which is valid in an admin key and which URLSearchParams decodes as a space.
  const linkParams = new URLSearchParams(location.hash.slice(1).replaceAll('+', '%2B'));
  if (!linkParams.has('token')) return;
  const theme = linkParams.get('theme');
  saveSession({
    token: linkParams.get('token')!.trim() || null,
    theme: theme === 'light' || theme === 'dark' ? theme : null,
  });
  history.replaceState(null, '', '#/');
}

function notifyListeners(): void {
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

consumeLinkParams();
addEventListener('hashchange', () => {
  consumeLinkParams();
  notifyListeners();
});

export const useSession = (): Session => useSyncExternalStore(subscribe, () => session);

export function signIn(token: string): void {
  saveSession({ ...session, token });
  notifyListeners();
}

export function signOut(): void {
  saveSession(EMPTY_SESSION);
  navigate([]);
}

export const buildHref = (path: Path): string => `#/${path.map(encodeURIComponent).join('/')}`;

/** Unmounts the current page synchronously, so that its queries don't refetch a deleted resource. */
export function navigate(path: Path): void {
  history.pushState(null, '', buildHref(path));
  flushSync(notifyListeners);
}

export function usePath(): Path {
  const fragment = useSyncExternalStore(subscribe, () => location.hash);
  try {
    return fragment.slice(1).split('/').filter(Boolean).map(decodeURIComponent);
  } catch {
    return [fragment];
  }
}
