import { createTheme, type CSSVariablesResolver, darken, lighten, luminance } from '@mantine/core';

export const DEFAULT_COLOR = '#4263eb';

export const getStyleNonce = (): string =>
  document.querySelector<HTMLMetaElement>('meta[property=csp-nonce]')?.nonce ?? '';

/** The ten shades of a Mantine palette, with `color` at index 6. */
function generateShades(color: string) {
  const tint = (amount: number) => lighten(color, amount);
  const shade = (amount: number) => darken(color, amount);
  // prettier-ignore
  return [tint(0.94), tint(0.88), tint(0.75), tint(0.62), tint(0.5), tint(0.25), color, shade(0.14), shade(0.3), shade(0.55)] as const;
}

export function createBrandTheme(color: string) {
  return createTheme({
    primaryColor: 'brand',
    primaryShade: 6,
    autoContrast: true,
    luminanceThreshold: 0.18,
    respectReducedMotion: true,
    cursorType: 'pointer',
    defaultRadius: 6,
    black: '#1a1f2b',
    colors: {
      brand: generateShades(color),
      danger: generateShades('#c9252d'),
      // prettier-ignore
      dark: ['#e4e7ec', '#c3c8d2', '#9ba3b2', '#727b8c', '#363c49', '#2a2f3a', '#20242d', '#181b22', '#12141a', '#0c0e12'],
    },
    fontFamily: 'Inter, system-ui, -apple-system, "Segoe UI", Roboto, sans-serif',
    fontSizes: { md: '0.875rem', sm: '0.8125rem' },
    headings: {
      fontWeight: '650',
      sizes: { h1: { fontSize: '1.375rem' }, h2: { fontSize: '1rem' }, h3: { fontSize: '0.875rem' } },
    },
    components: {
      Table: { defaultProps: { horizontalSpacing: 'md', verticalSpacing: 9, fz: 'sm' } },
      InputWrapper: { defaultProps: { inputWrapperOrder: ['label', 'input', 'error', 'description'] } },
    },
  });
}

/** Text colours with sufficient contrast for any `portal.color`. */
export const resolveCssVariables: CSSVariablesResolver = ({ colors }) => ({
  variables: {},
  light: {
    '--mantine-color-dimmed': '#5b6474',
    '--mantine-color-placeholder': '#6b7483',
    '--mantine-color-error': '#b81f27',
    '--mantine-color-anchor': colors.brand!.slice(6).find((shade) => luminance(shade) < 0.15) ?? '#1a1f2b',
  },
  dark: {
    '--mantine-color-placeholder': '#8b94a4',
    '--mantine-color-error': '#ff9a9e',
    '--mantine-color-anchor': colors.brand![3],
  },
});
