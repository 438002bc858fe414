import { createContext, use } from 'react';
import type { Schemas } from '#lib/client';
import { en, type Messages } from './en.ts';
import { es } from './es.ts';
import { ptBR } from './pt-br.ts';

export type Locale = Schemas['Contract']['portal']['locale'];

export const LANGUAGES: Record<Locale, { name: string; messages: Messages }> = {
  en: { name: 'English', messages: en },
  es: { name: 'Español', messages: es },
  'pt-BR': { name: 'Português (Brasil)', messages: ptBR },
};

export const LocaleContext = createContext<Locale>('en');

export const useMessages = (): Messages => LANGUAGES[use(LocaleContext)].messages;

export const isLocale = (code: string | undefined): code is Locale => Object.hasOwn(LANGUAGES, code ?? '');

export function getBrowserLocale(): Locale {
  const candidates = navigator.languages.map((tag) => tag.split('-')[0]!.replace(/^pt$/, 'pt-BR'));
  return candidates.find(isLocale) ?? 'en';
}

/** Returns undefined for an unknown `code`, so that the caller can fall back to the API's message. */
export function findTranslation(translations: Record<string, string>, code: string): string | undefined {
  return Object.hasOwn(translations, code) ? translations[code] : undefined;
}
