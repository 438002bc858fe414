import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { MAX_URL_LENGTH, parseTargetUrl } from './url.ts';

test.each([
  ['https://a_b.example/x%2Fy?sig=a%2Bb', 'a_b.example', '/x%2Fy?sig=a%2Bb'],
  ["https://a.example/a/../b//{c}?q='x'&r=%zz", 'a.example', "/a/../b//{c}?q='x'&r=%zz"],
  ['https://Ação.example/olá mundo?q=😀', 'xn--ao-siap.example', '/ol%C3%A1%20mundo?q=%F0%9F%98%80'],
  ['HTTPS://A.example.', 'a.example', '/'],
  ['https://a.example?to=x@y.example', 'a.example', '/?to=x@y.example'],
  ['https://[2606:2800:21f::1]:8443/?', '2606:2800:21f::1', '/?'],
])('%s is not normalized', (url, host, path) => {
  expect(parseTargetUrl(url, [])).toMatchObject({ url, host, path, basic: null });
});

test('surrounding whitespace and the fragment are removed', () => {
  expect(parseTargetUrl('\uFEFF \u00A0https://a.example/x#top\r\n', []).url).toBe('https://a.example/x');
});

test.each([
  ['user:p%40ss%C3%A9', { username: 'user', password: 'p@ssé' }],
  ['me@corp.example:a:b', { username: 'me@corp.example', password: 'a:b' }],
  ['user:100%', { username: 'user', password: '100%' }],
  ['token', { username: 'token', password: '' }],
  [':', null],
])('the credentials %s are extracted from the URL', (credentials, basic) => {
  const parsed = parseTargetUrl(`https://${credentials}@a.example/x`, []);
  expect(parsed).toMatchObject({ url: 'https://a.example/x', basic });
});

test.each([
  '',
  'a.example/hook',
  'ftp://a.example',
  'file:///hook',
  'https://',
  'https:a.example',
  'https:///a.example',
  'https://a.example:0',
  'https://a.example:65536',
  'https://a b.example',
  'https://a..example',
  'https://./',
  'https://a.example\\@b.example',
  'https://a.example/a\nb',
  'https://a.example/\0',
  'https://a.example/\ud800',
  'https://user:secret/x@a.example',
])('%j is rejected with a message that omits it', (text) => {
  expect(() => parseTargetUrl(text, [])).toThrow(
    expect.objectContaining({ code: 'invalid_url', message: expect.not.stringMatching(/secret|a\.example/) }),
  );
});

test('the length limit is MAX_URL_LENGTH', () => {
  const longest = 'https://a.example/'.padEnd(MAX_URL_LENGTH, 'x');
  expect(parseTargetUrl(longest, []).url).toBe(longest);
  expect(() => parseTargetUrl(`${longest}x`, [])).toThrow('longer than 2048');
});

test('the saved URL is equivalent to the input without its credentials', async () => {
  const fragment = fc.constantFrom(...'ab1.:@/\\?#%[] é'.split(''), 'example', '%40', '[::1]', '😀');
  await fc.assert(
    fc.property(fc.array(fragment, { maxLength: 10 }), (fragments) => {
      const input = `https://${fragments.join('')}`;
      let parsed;
      try {
        parsed = parseTargetUrl(input, []);
      } catch (error) {
        return (error as { code: string }).code === 'invalid_url';
      }
      const { host, port, path, url } = parsed;
      const saved = parseTargetUrl(url, []);
      expect(saved).toMatchObject({ host, port, path, url, basic: null, origin: new URL(url).origin });
      return /^\/[!-~]*$/.test(path);
    }),
    { seed: 1, numRuns: 5000 },
  );
});
