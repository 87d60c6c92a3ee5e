// The demo's map: where its ideas began. A promoted block's body becomes its card's spec.

export const MAP = {
  name: 'Tool library',
  metaDescription: 'What it takes to lend tools to a neighbourhood',
  shape: 'both-sides',
};

type Idea = [ref: string, title: string, content?: string];

function branch([ref, title, content]: Idea, colorLight: string, ideas: Idea[]): object[] {
  return [
    { ref, title, content, parent: 'root', colorLight },
    ...ideas.map((idea) => ({ ref: idea[0], title: idea[1], content: idea[2], parent: ref })),
  ];
}

export const BLOCKS = [
  {
    ref: 'root',
    title: 'Tool library',
    content: 'Members borrow tools from one shed. Replace the paper ledger **before the spring rush**.',
  },
  ...branch(['borrowing', 'Borrowing', 'From finding a tool to bringing it back.'], 'blue', [
    ['reserve', 'Reserve a tool', 'A member picks a tool and up to seven days. Days that are taken cannot be picked.'],
    ['checkout', 'Check out by QR code', "At the desk, scanning a tool's label turns today's reservation into a loan."],
    ['renew', 'Renew a loan', 'A member adds up to seven days, once, unless the tool is reserved for them.'],
    ['waitlist', 'Waiting list', 'When a tool comes back early, offer it to the first in line for 24 hours.'],
  ]),
  ...branch(['catalogue', 'Catalogue', 'About 400 tools, half of them for the garden.'], 'green', [
    ['search', 'Search the catalogue', 'Find tools by name or by job: "hang a shelf" finds the drill and the level.'],
    ['import', 'Import the old ledger', 'Load the spreadsheet of tools, keeping the number painted on each.'],
    ['photos', 'Photos of each tool', 'Up to three photos, taken with a phone at the desk.'],
    ['kits', 'Kits for common jobs'],
  ]),
  ...branch(['members', 'Members', 'No passwords, and as little personal data as will do.'], 'amber', [
    ['sign-in', 'Sign in by email link', 'A member enters their address and gets a link that works once.'],
    ['reminders', 'Return reminders', 'Email a member the day before a loan ends, and again when it is overdue.'],
    ['fees', 'Late fees', 'Charge for each day that a tool is overdue.'],
    ['households', 'Shared household accounts', 'Asked for twice. It is not clear who would answer for a lost tool.'],
  ]),
  ...branch(['shed', 'Running the shed', 'Open two evenings and Saturday morning.'], 'purple', [
    ['repairs', 'Repair log', 'Marking a tool as broken takes it out of the catalogue until it is mended.'],
    ['safety', 'Safety checks', 'Power tools need an electrical check each year.'],
    ['rota', 'Desk rota', 'Stays on the wall calendar for now.'],
  ]),
  ...branch(['risks', 'Risks', 'What could make the desk go back to paper.'], 'red', [
    ['signal', 'No signal in the shed', 'The connection drops for minutes at a time.'],
    ['double', 'Double bookings', 'The ledger had about one a week, and each cost a member a trip.'],
    ['losses', 'Tools that never return', 'Eleven last year, most of them simply forgotten.'],
  ]),
];

export const CROSS_LINKS = [
  { source: 'reserve', target: 'double', label: 'prevents' },
  { source: 'signal', target: 'checkout', label: 'constrains' },
  { source: 'reminders', target: 'losses', label: 'reduces' },
  { source: 'repairs', target: 'search', label: 'hides tools from' },
].map((link) => ({ ...link, kind: 'goal', direction: 'end' }));
