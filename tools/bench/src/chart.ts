export interface ChartGroup {
  title: string;
  /** Deliveries per second, by sender. */
  rates: [sender: string, rate: number][];
}

const COLORS: Record<string, string> = { Aviso: '#4263eb', Outpost: '#f08c00' };
const WIDTH = 720;
const BAR_X = 90;
const MAX_BAR_WIDTH = WIDTH - BAR_X - 70;
const ROW_HEIGHT = 20;

/** Returns an SVG bar chart in which all groups share one scale. */
export function drawChart(groups: ChartGroup[]): string {
  const maxRate = Math.max(...groups.flatMap(({ rates }) => rates.map(([, rate]) => rate)));
  const shapes = ['<text x="12" y="24" font-size="15" font-weight="600">Deliveries per second</text>'];
  let y = 24;
  for (const { title, rates } of groups) {
    shapes.push(`<text x="12" y="${(y += ROW_HEIGHT + 10)}" font-weight="600">${title}</text>`);
    for (const [sender, rate] of rates) {
      const width = Math.ceil((rate / maxRate) * MAX_BAR_WIDTH);
      y += ROW_HEIGHT;
      shapes.push(
        `<text x="12" y="${y}">${sender}</text>`,
        `<rect x="${BAR_X}" y="${y - 12}" width="${width}" height="15" fill="${COLORS[sender] ?? '#ced4da'}"/>`,
        `<text x="${BAR_X + width + 6}" y="${y}">${Math.round(rate).toLocaleString('en')}</text>`,
      );
    }
  }
  const size = `width="${WIDTH}" height="${y + ROW_HEIGHT}"`;
  const openTag = `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="13" fill="#212529">`;
  return [openTag, `<rect ${size} fill="#fff"/>`, ...shapes, '</svg>\n'].join('\n');
}
