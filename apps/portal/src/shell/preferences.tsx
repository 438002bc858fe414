import { ActionIcon, Button, Menu, MantineProvider } from '@mantine/core';
import { useColorScheme, useLocalStorage } from '@mantine/hooks';
import { Notifications } from '@mantine/notifications';
import { IconCheck, IconLanguage, IconMoon, IconSun } from '@tabler/icons-react';
import { createContext, type ReactNode, use, useEffect, useMemo } from 'react';
import {
  getBrowserLocale,
  isLocale,
  LANGUAGES,
  type Locale,
  LocaleContext,
  useMessages,
} from '../i18n/locale.ts';
import { useSession } from './location.ts';
import { DEFAULT_COLOR, resolveCssVariables, getStyleNonce, createBrandTheme } from './theme.ts';

type ColorScheme = 'light' | 'dark';

const PreferencesContext = createContext<{
  scheme: ColorScheme;
  /** Null when the link's `theme` parameter sets the scheme. */
  setScheme: ((scheme: ColorScheme) => void) | null;
  setLocale: (locale: Locale) => void;
}>(null!);

const useStoredPreference = (key: string) =>
  useLocalStorage<string | undefined>({ key, getInitialValueInEffect: false });

/** Provides the locale and the theme. The user's stored locale takes precedence over `props.locale`. */
export function PreferencesProvider(props: { locale?: Locale; color?: string; children: ReactNode }) {
  const { color = DEFAULT_COLOR } = props;
  const [storedLocale, setLocale] = useStoredPreference('aviso-locale');
  const [storedScheme, setScheme] = useStoredPreference('aviso-theme');
  const systemScheme = useColorScheme(undefined, { getInitialValueInEffect: false });
  const hostScheme = useSession().theme;

  const locale = isLocale(storedLocale) ? storedLocale : (props.locale ?? getBrowserLocale());
  const scheme = hostScheme ?? ((storedScheme ?? systemScheme) === 'dark' ? 'dark' : 'light');
  const theme = useMemo(() => createBrandTheme(color), [color]);
  useEffect(() => {
    document.documentElement.lang = locale;
  }, [locale]);

  return (
    <MantineProvider
      theme={theme}
      forceColorScheme={scheme}
      cssVariablesResolver={resolveCssVariables}
      getStyleNonce={getStyleNonce}
    >
      <LocaleContext value={locale}>
        <PreferencesContext value={{ scheme, setScheme: hostScheme ? null : setScheme, setLocale }}>
          {props.children}
          <Notifications position="bottom-left" limit={3} containerWidth={360} />
        </PreferencesContext>
      </LocaleContext>
    </MantineProvider>
  );
}

export function PreferenceControls() {
  const t = useMessages();
  const locale = use(LocaleContext);
  const { scheme, setScheme, setLocale } = use(PreferencesContext);
  const oppositeScheme = scheme === 'dark' ? 'light' : 'dark';
  return (
    <>
      <Menu position="bottom-end" shadow="md" withInitialFocusPlaceholder={false}>
        <Menu.Target>
          <Button
            variant="default"
            size="xs"
            px={8}
            leftSection={<IconLanguage size={16} />}
            aria-label={`${t.shell.language}: ${locale.slice(0, 2).toUpperCase()}`}
          >
            {locale.slice(0, 2).toUpperCase()}
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          {Object.entries(LANGUAGES).map(([code, { name }]) => (
            <Menu.Item
              key={code}
              lang={code}
              rightSection={code === locale && <IconCheck size={14} />}
              onClick={() => setLocale(code as Locale)}
            >
              {name}
            </Menu.Item>
          ))}
        </Menu.Dropdown>
      </Menu>
      {setScheme && (
        <ActionIcon
          variant="default"
          size={30}
          aria-label={t.shell.theme[oppositeScheme]}
          onClick={() => setScheme(oppositeScheme)}
        >
          {oppositeScheme === 'dark' ? <IconMoon size={16} /> : <IconSun size={16} />}
        </ActionIcon>
      )}
    </>
  );
}
