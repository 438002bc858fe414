import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { afterAll, afterEach, beforeAll, expect } from '@jest/globals';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { findBrowser } from '../../tools/browser.ts';
import { waitUntil } from '../support/wait-until.ts';
import { type Receiver, startReceiver } from '../support/receiver.ts';
import { type Stack, type StackOptions, startStack } from '../support/stack.ts';

export const DESKTOP_VIEWPORT = { width: 1280, height: 860 };
export const MOBILE_VIEWPORT = { width: 375, height: 740 };

/** Starts the services, a receiver and a browser for one file. A test fails if its pages log an error. */
export function setUpPortal(options: StackOptions = {}) {
  let browser: Browser;
  const errors: string[] = [];
  const portal = {
    stack: null! as Stack,
    receiver: null! as Receiver,
    errors,

    /** A receiver URL whose origin is cross-site to the portal and is in `AVISO_PORTAL_ORIGINS`. */
    getHostUrl: (path: string) => portal.receiver.getUrl(path).replace('127.0.0.1', 'localhost'),

    /** `owner` is a path such as `bdcai/tenants/7`. */
    async createLink(owner: string, fields: object = {}): Promise<{ url: string; token: string }> {
      return portal.stack.api.requestOrThrow('POST', `/v1/contracts/${owner}/portal-links`, {
        role: 'admin',
        ...fields,
      });
    },

    async openPage(url: string, contextOptions: BrowserContextOptions = {}): Promise<Page> {
      const context = await browser.newContext({
        viewport: DESKTOP_VIEWPORT,
        locale: 'en-US',
        reducedMotion: 'reduce',
        ...contextOptions,
      });
      context.setDefaultTimeout(30_000);
      const page = await context.newPage();
      page.on('pageerror', (error) => errors.push(error.message));
      page.on('console', (message) => {
        // Ignore the API's 4xx responses, which tests cause deliberately. CSP violations are still reported.
        const isClientError =
          message.location().url.includes('/v1/') && /status of 4\d\d/.test(message.text());
        if (message.type() === 'error' && !isClientError) errors.push(message.text());
      });
      await page.goto(url);
      return page;
    },
  };

  beforeAll(async () => {
    portal.receiver = await startReceiver();
    portal.receiver.setResponses('/favicon.ico', 204);
    portal.stack = await startStack({
      ...options,
      settings: { AVISO_PORTAL_ORIGINS: portal.getHostUrl('') },
    });
    const executablePath = findBrowser();
    if (!executablePath) throw new Error('Chromium not found. "node tools/set-up.ts --browser" installs it.');
    // Playwright's default arguments disable background networking.
    browser = await chromium.launch({
      executablePath,
      args: ['--disable-gpu', '--disable-quic'],
    });
  }, 180_000);

  afterEach(async () => {
    const loggedErrors = errors.splice(0);
    await Promise.all(browser.contexts().map((context) => context.close()));
    errors.length = 0;
    if (loggedErrors.length > 0) throw new Error(`The browser logged:\n${loggedErrors.join('\n')}`);
  });

  afterAll(async () => {
    await browser?.close();
    await portal.receiver?.stop();
    await portal.stack?.stop();
  });
  return portal;
}

type LocatorRoot = Pick<Page, 'getByRole' | 'getByText'>;

export const getButton = (root: LocatorRoot, name: string) => root.getByRole('button', { name, exact: true });
export const getLink = (root: LocatorRoot, name: string) => root.getByRole('link', { name, exact: true });
export const getDialog = (root: LocatorRoot) => root.getByRole('dialog');
export const getRows = (root: LocatorRoot) =>
  root.getByRole('row').filter({ hasNot: root.getByRole('columnheader') });

export async function expectText(root: LocatorRoot, text: string | RegExp): Promise<void> {
  await root.getByText(text).filter({ visible: true }).first().waitFor();
}

export async function expectRowCount(page: Page, count: number, hasText?: string): Promise<void> {
  await waitUntil(async () => expect(await getRows(page).filter({ hasText }).count()).toBe(count));
}

/** Clicks the button `triggerName`, then the button `confirmName` in the dialog that it opens. */
export async function clickAndConfirm(
  page: Page,
  triggerName: string,
  confirmName = triggerName,
): Promise<void> {
  await getButton(page, triggerName).click();
  await getButton(getDialog(page), confirmName).click();
}

/** Returns the value of the secret dialog's field `label`, and closes the dialog. */
export async function readSecretAndClose(
  page: Page,
  label: string,
  closeButtonName: string,
): Promise<string> {
  const secret = await getDialog(page).getByLabel(label, { exact: true }).inputValue();
  await getButton(getDialog(page), closeButtonName).click();
  return secret;
}

async function setColorScheme(page: Page, colorScheme: 'light' | 'dark'): Promise<void> {
  await page.emulateMedia({ colorScheme });
  await page.locator(`html[data-mantine-color-scheme=${colorScheme}]`).waitFor();
}

/**
 * Asserts no serious axe violations, sufficient contrast in the dark theme, and no overflow at mobile width.
 * If `PORTAL_SCREENSHOTS` names a directory, saves a screenshot of each of the three variants in it.
 */
export async function expectAccessibleAndResponsive(page: Page, name: string): Promise<void> {
  const screenshotDirectory = process.env.PORTAL_SCREENSHOTS;
  const checkVariant = async (variant: string, axe?: AxeBuilder) => {
    await page.waitForFunction(
      () => !document.querySelector('[aria-busy=true]') && document.getAnimations().length === 0,
    );
    const fullPage = (await getDialog(page).count()) === 0;
    if (screenshotDirectory)
      await page.screenshot({ path: join(screenshotDirectory, `${name}-${variant}.png`), fullPage });
    const { violations = [] } = (await axe?.setLegacyMode().analyze()) ?? {};
    const seriousViolations = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) =>
        nodes.map((node) => `${name}, ${variant}, ${id}: ${node.html} ${node.failureSummary}`),
      );
    expect(seriousViolations).toEqual([]);
  };

  await checkVariant('light', new AxeBuilder({ page }));
  await setColorScheme(page, 'dark');
  await checkVariant('dark', new AxeBuilder({ page }).withRules('color-contrast'));
  await setColorScheme(page, 'light');
  await page.setViewportSize(MOBILE_VIEWPORT);
  await checkVariant('mobile');
  await waitUntil(async () => {
    const overflowingElements = await page.evaluate(() =>
      [...document.querySelectorAll('html, .panel, [role=dialog]')]
        .filter(({ scrollWidth, clientWidth }) => scrollWidth > clientWidth + 1)
        .map(({ textContent }) => textContent.slice(0, 60)),
    );
    expect(overflowingElements).toEqual([]);
  }, 10_000);
  await page.setViewportSize(DESKTOP_VIEWPORT);
}
