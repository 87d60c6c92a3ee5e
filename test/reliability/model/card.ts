/** One card, and the rules that need no other card than its blockers. */
export class Card {
  readonly fields = {
    title: '',
    spec: '',
    doneWhen: '',
    doneWhenState: 'proposed',
    evidence: '',
    evidenceOutdated: false,
    status: 'open',
    areaId: null as number | null,
    version: 1,
  };
  readonly blockers = new Set<Card>();
  readonly notes: string[] = [];
  /** It outlasts closing, though a closed card is held by nobody. */
  claim?: string;

  constructor(
    readonly id: number,
    readonly ref: string,
  ) {}

  get stage() {
    const { status, spec, doneWhen, evidence, evidenceOutdated } = this.fields;
    if (status !== 'open') return status;
    if (!spec) return 'needs_design';
    if (!doneWhen) return 'needs_done_when';
    return evidence && !evidenceOutdated ? 'ready_to_ship' : 'executing';
  }

  get isOpen() {
    return this.fields.status === 'open';
  }

  get isShipped() {
    return this.fields.status === 'shipped';
  }

  get isHeld() {
    return this.isOpen && this.claim !== undefined;
  }

  get blockedBy() {
    return [...this.blockers].filter((blocker) => blocker.isOpen).map(({ ref }) => ref);
  }

  get isFree() {
    return this.isOpen && !this.isHeld && this.blockedBy.length === 0;
  }

  /** What every transport's reply to a write says of it. */
  get row() {
    const { title, status, version } = this.fields;
    return { id: this.id, title, status, version, stage: this.stage };
  }

  waitsFor(other: Card): boolean {
    return [...this.blockers].some((blocker) => blocker === other || blocker.waitsFor(other));
  }

  edit(patch: Partial<Card['fields']>, byAssistant: boolean) {
    const changed = Object.keys(patch).filter((name) => patch[name] !== this.fields[name]);
    if (changed.includes('doneWhen') && this.fields.evidence) this.fields.evidenceOutdated = true;
    const doneWhenState = this.doneWhenStateAfter(patch, changed, byAssistant);
    if (changed.length > 0 || doneWhenState !== this.fields.doneWhenState) this.fields.version++;
    Object.assign(this.fields, patch, { doneWhenState });
  }

  private doneWhenStateAfter(patch: Partial<Card['fields']>, changed: string[], byAssistant: boolean) {
    const { doneWhenState: state, doneWhen } = { ...this.fields, ...patch };
    if (byAssistant) return changed.includes('doneWhen') && state === 'agreed' ? 'rewritten' : state;
    const ships = changed.includes('status') && patch.status === 'shipped';
    const vouches = changed.includes('doneWhen') || (state === 'rewritten' && (ships || 'doneWhen' in patch));
    if (!vouches) return state;
    return doneWhen ? 'agreed' : 'proposed';
  }

  verify(evidence: string) {
    if (evidence || this.fields.evidence) this.fields.version++;
    Object.assign(this.fields, { evidence, evidenceOutdated: false });
  }
}
